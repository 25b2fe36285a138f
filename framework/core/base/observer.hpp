// The library's only channel to its client. The library itself writes no messages to the standard
// streams and installs no signal handlers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace knockon::host {

enum class MessageLevel { detail, info, warning };

/// Receives the events of a registry or a run. The default methods ignore them. Any thread of the
/// run may call.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void on_message(MessageLevel /*level*/, std::string_view /*text*/) {}

    /// `total` is 0 if unknown.
    virtual void on_progress(std::string_view /*stage_name*/, std::uint64_t /*done*/,
                             std::uint64_t /*total*/) {}
    virtual void on_progress_end() {}

    /// The run starts pulling unbounded sources, so cancellation now stops it gracefully.
    virtual void on_streaming_begin() {}

    /// Terminating the process between these calls may publish only some of the output files.
    virtual void on_publish_begin() noexcept {}
    virtual void on_publish_end() noexcept {}

    /// For a crash handler: `message` names the plugin code that is about to run, or is null.
    /// Returns the previous message, which the library restores afterwards.
    virtual const char* exchange_crash_message(const char* /*message*/) noexcept { return nullptr; }
};

/// Sets the observer's crash message for the duration of a call into a plugin.
class CrashMessageScope final {
public:
    CrashMessageScope(Observer& observer, const std::string& message)
        : observer_{observer}, previous_{observer.exchange_crash_message(message.c_str())} {}
    CrashMessageScope(const CrashMessageScope&) = delete;
    CrashMessageScope& operator=(const CrashMessageScope&) = delete;
    ~CrashMessageScope() { observer_.exchange_crash_message(previous_); }

private:
    Observer& observer_;
    const char* previous_;
};

}  // namespace knockon::host
