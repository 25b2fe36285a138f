#pragma once

#include <atomic>
#include <stdexcept>

namespace knockon::host {

/// Set by the client to stop a run, which polls it before each call to a stage. Unlike
/// std::stop_source it is async-signal-safe.
class CancellationToken final {
public:
    void cancel() noexcept { is_cancelled_ = true; }
    bool is_cancelled() const noexcept { return is_cancelled_; }

private:
    std::atomic<bool> is_cancelled_{false};
};

/// Thrown by a cancelled run. Its pending output files are discarded.
class RunCancelled final : public std::runtime_error {
public:
    static constexpr const char* message = "interrupted; existing output files are unchanged";

    RunCancelled() : std::runtime_error{message} {}
};

}  // namespace knockon::host
