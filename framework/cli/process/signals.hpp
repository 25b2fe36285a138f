// Signal handling for the command line. Unpublished files are anonymous, so exiting from a handler
// needs no cleanup.
#pragma once

#include <atomic>

#include "base/cancellation.hpp"

namespace knockon::host {

/// The state that the handlers read and write.
struct SignalState {
    /// Set by SIGINT and SIGTERM, which also exit with status 1 unless a flag below is set.
    CancellationToken cancellation;
    /// The first signal does not exit.
    std::atomic<bool> is_streaming{false};
    /// No signal exits.
    std::atomic<bool> is_publishing{false};
    /// If not null, a crash prints it and exits with status 1.
    std::atomic<const char*> crash_message{nullptr};
};

inline constinit SignalState signal_state;

void install_signal_handlers();

/// While one exists, a plugin's call of exit() or quick_exit() prints a message and has status 1.
class ExitGuard final {
public:
    ExitGuard();
    ExitGuard(const ExitGuard&) = delete;
    ExitGuard& operator=(const ExitGuard&) = delete;
    ~ExitGuard();
};

}  // namespace knockon::host
