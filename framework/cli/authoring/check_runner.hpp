// Runs checks in a child process, so that a crash or a timeout is reported as a failed check.
#pragma once

#include <functional>
#include <knockon/values.hpp>
#include <vector>

#include "base/file_descriptor.hpp"

namespace knockon::host {

enum class CheckStatus : char { passed = '+', failed = '-', not_checked = '?' };

struct CheckResult {
    CheckStatus check_status;
    std::string title;
    std::string detail;
};

/// Thrown by a check that does not apply; `what()` is the reason.
class CheckSkipped final : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Used in the child process. Sends each result to the parent immediately.
class CheckRunner final {
public:
    explicit CheckRunner(FileDescriptor pipe) : pipe_{std::move(pipe)} {}

    /// `function` returns a success message, or throws. Returns true if the check passed.
    bool run_check(std::string_view title, const std::function<std::string()>& function) const;

    /// Adds to the parent's `CheckReport::components`.
    void add_component(std::string_view component) const;

private:
    void send_message(char kind, std::string_view text) const;

    FileDescriptor pipe_;
};

struct CheckReport {
    std::vector<CheckResult> results;
    std::vector<std::string> components;
};

/// Calls `checks` in a child process detached from the terminal. A check that crashes or exceeds
/// `timeout` fails and ends the report. `checks` must do all its work inside `run_check`.
CheckReport run_checks_in_child(const std::function<void(const CheckRunner&)>& checks,
                                Duration timeout);

}  // namespace knockon::host
