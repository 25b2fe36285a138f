#include "base/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <numeric>
#include <tuple>
#include <utility>

namespace knockon::host {
namespace {

std::string format_diagnostic(const Location& location, const std::string& message) {
    if (location.line == 0) return fmt::format("{}: {}", location.source, message);
    return fmt::format("{}:{}:{}: {}", location.source, location.line, location.column, message);
}

/// Case-insensitive edit distance, in which an adjacent transposition costs 1.
std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
    const auto is_same_letter = [&](std::size_t i, std::size_t j) {
        return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
               std::tolower(static_cast<unsigned char>(b[j - 1]));
    };
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> previous_row = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        const std::vector<std::size_t> second_previous_row = std::exchange(previous_row, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous_row[j] + 1, row[j - 1] + 1,
                               previous_row[j - 1] + (is_same_letter(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && is_same_letter(i, j - 1) && is_same_letter(i - 1, j)) {
                row[j] = std::min(row[j], second_previous_row[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

UsageError::UsageError(const std::string& message) : UsageError{Location{"knockon"}, message} {}

UsageError::UsageError(const Location& location, const std::string& message)
    : std::runtime_error{format_diagnostic(location, message)} {}

void Diagnostics::add(Location location, std::string message) {
    entries_.emplace_back(std::move(location), std::move(message));
}

void Diagnostics::add(const Diagnostics& others) {
    entries_.insert(entries_.end(), others.entries_.begin(), others.entries_.end());
}

void Diagnostics::throw_if_any() const {
    if (entries_.empty()) return;
    auto sorted = entries_;
    std::ranges::stable_sort(sorted, {}, [](const auto& diagnostic) {
        return std::tuple{diagnostic.first.line, diagnostic.first.column};
    });
    std::vector<std::string> lines;
    for (const auto& [location, message] : sorted) {
        std::string line = format_diagnostic(location, message);
        if (!std::ranges::contains(lines, line)) lines.push_back(std::move(line));
    }
    throw UsageError{UsageError::Formatted{}, join_strings(lines, "\n")};
}

std::string suggest_name(std::string_view unknown_name, const std::vector<std::string>& names,
                         std::string_view title) {
    const std::size_t max_distance = std::max<std::size_t>(1, unknown_name.size() / 3);
    const std::string* best = nullptr;
    std::size_t best_distance = max_distance + 2;
    for (const std::string& name : names) {
        std::size_t distance = compute_edit_distance(unknown_name, name);
        if (distance > max_distance) {
            // A substring match, such as "zscore" in "zscore_detector", ranks after all others.
            if (unknown_name.size() < 3 || name.find(unknown_name) == std::string::npos) continue;
            distance = max_distance + 1;
        }
        if (distance >= best_distance) continue;
        best = &name;
        best_distance = distance;
    }
    std::string hint;
    if (const std::string character = describe_non_ascii_character(unknown_name);
        !character.empty() && !names.empty() &&
        describe_non_ascii_character(join_strings(names)).empty()) {
        hint = "; the name contains " + character;
    }
    if (best != nullptr) return fmt::format("{}; did you mean \"{}\"?", hint, *best);
    if (title.empty() || names.empty()) return hint;
    return fmt::format("{}; {} {}", hint, title, join_strings(names));
}

std::string describe_non_ascii_character(std::string_view text) {
    namespace utf = boost::locale::utf;
    for (auto next = text.begin(); next != text.end();) {
        const utf::code_point code_point = utf::utf_traits<char>::decode(next, text.end());
        if (code_point < 0x80) continue;
        if (!utf::is_valid_codepoint(code_point)) return "a byte that is not UTF-8";
        const char* kind = "non-ASCII character";
        if (code_point == 0xA0 || code_point == 0x202F) kind = "no-break space";
        if (code_point == 0x200B || code_point == 0xFEFF) kind = "zero-width space";
        if (code_point > 0xFF00 && code_point <= 0xFF5E) kind = "full-width character";
        return fmt::format("the {} U+{:04X}", kind, code_point);
    }
    return "";
}

std::string join_strings(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (&part != parts.data()) text += separator;
        text += part;
    }
    return text;
}

}  // namespace knockon::host
