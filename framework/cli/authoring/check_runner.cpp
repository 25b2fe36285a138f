#include "authoring/check_runner.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <sstream>

namespace knockon::host {
namespace {

// A message is one of these tags or a CheckStatus, followed by null-terminated text.
constexpr char check_start_tag = '>';
constexpr char component_tag = '=';

void detach_from_terminal(const FileDescriptor& error_file) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // A crash writes no core dump, and the parent receives its signal number.
    prctl(PR_SET_DUMPABLE, 0);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
        std::signal(signal, SIG_DFL);
    const FileDescriptor null_device{open("/dev/null", O_RDWR), "/dev/null"};
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) dup2(null_device.get_fd(), stream);
    dup2(error_file.get_fd(), STDERR_FILENO);
}

/// Reads until end of file. Returns false if no data arrives within `timeout`.
bool read_until_closed(const FileDescriptor& pipe, Duration timeout, std::string& messages) {
    const auto timeout_ms =
        static_cast<int>(std::min<std::int64_t>(timeout.count() / 1000, INT32_MAX));
    std::array<char, 4096> buffer{};
    for (pollfd source{pipe.get_fd(), POLLIN}; poll(&source, 1, timeout_ms) > 0;) {
        const ssize_t size = read(pipe.get_fd(), buffer.data(), buffer.size());
        if (size <= 0) return true;
        messages.append(buffer.data(), size);
    }
    return false;
}

/// `termination` becomes the detail of a check that started but reported no result.
CheckReport parse_report(const std::string& messages, const std::string& termination) {
    CheckReport report;
    std::istringstream stream{messages};
    for (std::string message; std::getline(stream, message, '\0');) {
        const std::string text = message.substr(1);
        if (message[0] == check_start_tag) {
            report.results.push_back({CheckStatus::failed, text, termination});
        } else if (message[0] == component_tag) {
            report.components.push_back(text);
        } else {
            report.results.back() = {CheckStatus{message[0]}, report.results.back().title, text};
        }
    }
    return report;
}

std::string describe_termination(int status) {
    if (WIFSIGNALED(status)) return fmt::format("it crashed ({})", strsignal(WTERMSIG(status)));
    return fmt::format("it exited with status {}", WEXITSTATUS(status));
}

/// Formats the child's last line on stderr, such as a failed assertion. Empty if there is none.
std::string read_last_error_line(const FileDescriptor& error_file) {
    std::string text = error_file.read_before(error_file.get_size(), 400);
    text.erase(text.find_last_not_of('\n') + 1);
    if (text.empty()) return "";
    return "\nits last line on standard error: " + text.substr(text.rfind('\n') + 1);
}

}  // namespace

bool CheckRunner::run_check(std::string_view title,
                            const std::function<std::string()>& function) const {
    send_message(check_start_tag, title);
    try {
        send_message(std::to_underlying(CheckStatus::passed), function());
        return true;
    } catch (const CheckSkipped& reason) {
        send_message(std::to_underlying(CheckStatus::not_checked), reason.what());
    } catch (const std::exception& violation) {
        send_message(std::to_underlying(CheckStatus::failed), violation.what());
    }
    return false;
}

void CheckRunner::add_component(std::string_view component) const {
    send_message(component_tag, component);
}

void CheckRunner::send_message(char kind, std::string_view text) const {
    pipe_.write(kind + std::string{text} + '\0');
}

CheckReport run_checks_in_child(const std::function<void(const CheckRunner&)>& checks,
                                Duration timeout) {
    std::array pipe_fds{-1, -1};
    [[maybe_unused]] const int pipe_result = pipe2(pipe_fds.data(), O_CLOEXEC);
    const FileDescriptor from_child{pipe_fds[0], "a pipe"};
    FileDescriptor to_parent{pipe_fds[1], "a pipe"};
    const auto error_file = FileDescriptor::create_anonymous(std::filesystem::temp_directory_path(),
                                                             0600, "a temporary file");
    std::fflush(stdout);
    const pid_t child = fork();
    if (child < 0) throw std::system_error{errno, std::generic_category(), "cannot fork"};
    if (child == 0) {
        detach_from_terminal(error_file);
        checks(CheckRunner{std::move(to_parent)});
        _exit(0);
    }
    to_parent = {};

    std::string messages;
    const bool has_exited = read_until_closed(from_child, timeout, messages);
    if (!has_exited) kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    const std::string timeout_message =
        fmt::format("it timed out after {} s (see --time-limit)", Seconds{timeout}.count());
    return parse_report(messages, (has_exited ? describe_termination(status) : timeout_message) +
                                      read_last_error_line(error_file));
}

}  // namespace knockon::host
