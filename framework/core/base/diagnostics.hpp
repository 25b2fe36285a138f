// Errors in the command line or the pipeline. Any other exception is a runtime failure.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace knockon::host {

/// A position in a file or, with line 0, a command-line flag.
struct Location {
    std::string source;
    unsigned line = 0;
    unsigned column = 0;
};

/// Returns a stage's note or warning without the data that must not be shown.
using MessageRedactor = std::string (*)(std::string_view stage_name, std::string_view message);

/// An invalid command line or pipeline: exit status 2.
class UsageError final : public std::runtime_error {
public:
    explicit UsageError(const std::string& message);
    UsageError(const Location& location, const std::string& message);

private:
    friend class Diagnostics;
    struct Formatted {};
    UsageError(Formatted, const std::string& lines) : std::runtime_error{lines} {}
};

/// Collects errors, so that all are reported together.
class Diagnostics final {
public:
    void add(Location location, std::string message);
    void add(const Diagnostics& others);
    std::size_t size() const { return entries_.size(); }

    /// Throws a UsageError with one line per error, sorted by location.
    void throw_if_any() const;

private:
    std::vector<std::pair<Location, std::string>> entries_;
};

/// Returns `; did you mean "x"?` if one of `names` is close to `unknown_name`; otherwise `; TITLE
/// a, b, c` if `title` is not empty.
std::string suggest_name(std::string_view unknown_name, const std::vector<std::string>& names,
                         std::string_view title = "");

/// Names the first non-ASCII character of `text`, which may be invisible or resemble an ASCII one.
/// Empty if there is none.
std::string describe_non_ascii_character(std::string_view text);

std::string join_strings(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// Returns the `name` member of each item.
template <class Items>
std::vector<std::string> get_names(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.emplace_back(item.name);
    return names;
}

}  // namespace knockon::host
