#include "process/signals.hpp"

#include <unistd.h>

#include <array>

#include <csignal>
#include <cstdlib>
#include <cstring>

namespace knockon::host {
namespace {

constinit std::atomic<bool> is_exit_forbidden{false};

void write_to_stderr(const char* line) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, line, std::strlen(line));
}

void handle_interrupt(int /*signal*/) {
    const bool is_repeated = signal_state.cancellation.is_cancelled();
    signal_state.cancellation.cancel();
    if (signal_state.is_publishing || (signal_state.is_streaming && !is_repeated)) return;
    for (const char* part : {"\nknockon: ", RunCancelled::message, "\n"}) write_to_stderr(part);
    _exit(1);
}

void handle_crash(int signal) {
    if (const char* line = signal_state.crash_message) {
        write_to_stderr(line);
        _exit(1);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void handle_exit() {
    if (!is_exit_forbidden) return;
    if (const char* line = signal_state.crash_message) write_to_stderr(line);
    write_to_stderr("knockon: a plugin called exit() before the run was complete\n");
    _exit(1);
}

/// Uses an alternate stack, so that a stack overflow in the calling thread is also reported.
void install_crash_handlers() {
    static std::array<char, 1 << 16> alternate_stack;
    const stack_t stack{.ss_sp = alternate_stack.data(), .ss_size = alternate_stack.size()};
    struct sigaction action{};
    action.sa_handler = handle_crash;
    action.sa_flags = SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
        struct sigaction current_action{};
        sigaction(signal, nullptr, &current_action);
        // Retains a sanitizer's handler, which prints a backtrace.
        if (current_action.sa_handler != SIG_DFL) continue;
        if (signal == SIGSEGV) sigaltstack(&stack, nullptr);
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace

void install_signal_handlers() {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handle_interrupt);
    // A write beyond RLIMIT_FSIZE then fails with EFBIG, like any other write error.
    std::signal(SIGXFSZ, SIG_IGN);
    install_crash_handlers();
}

ExitGuard::ExitGuard() {
    is_exit_forbidden = true;
    std::atexit(handle_exit);
    std::at_quick_exit(handle_exit);
}

ExitGuard::~ExitGuard() {
    is_exit_forbidden = false;
}

}  // namespace knockon::host
