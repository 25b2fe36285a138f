// Month names in languages other than English, from ICU.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace knockon::time {

/// Loads ICU at the first lookup. Not thread-safe: each thread needs its own copy.
class MonthNames final {
public:
    /// `locale` is an ICU locale id such as "pl". If it is empty, the common European languages
    /// apply together.
    explicit MonthNames(std::string locale) : locale_{std::move(locale)} {}

    /// The month, from 1 to 12, whose name or abbreviation is `word` in any letter case. Returns 0
    /// if there is none, or if the languages disagree.
    int find_month(std::string_view word);

private:
    std::string locale_;
    std::map<std::string, int, std::less<>> cache_;
};

}  // namespace knockon::time
