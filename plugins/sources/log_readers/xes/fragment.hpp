// A byte range of an XES file, parsed independently of the preceding text.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "event_log/xes_format.hpp"

namespace knockon::log_readers::xes {

using event_log::xes::Tag;

inline constexpr std::size_t max_nesting_depth = 64;
inline constexpr std::size_t max_item_bytes = std::size_t{32} << 20U;

/// An XES attribute, or an XML attribute of an opening tag.
struct Value {
    std::string_view key;
    std::string_view text;
    Tag type = Tag::string;
    bool parsed = true;       ///< false if `text` is not of its type
    std::int64_t number = 0;  ///< an integer, a time in microseconds, or the bits of a double
};

/// A complete event, a complete attribute outside an event, or any other single token.
struct Item {
    enum class Kind : std::uint8_t { event, attribute, open, close, text, declaration, doctype };

    Kind kind;
    std::uint32_t first_value;
    std::uint32_t value_count;
    const char* position;
    std::string_view name;  ///< of the element, as written
};

/// All views point into the fragment itself.
struct Fragment {
    struct ParseError {
        const char* position;
        std::string message;
    };

    std::span<const Value> get_values(const Item& item) const {
        return {values.data() + item.first_value, item.value_count};
    }

    /// The number of the line that contains `position`.
    std::int64_t get_line_number(const char* position) const;

    std::string buffer;
    std::pmr::monotonic_buffer_resource arena;

    std::string_view text;  ///< the part of `buffer` that `items` cover
    std::int64_t first_line = 1;
    std::int64_t line_ends = 0;
    std::vector<Item> items;
    std::vector<Value> values;
    std::int64_t unknown_elements = 0;  ///< inside events and attributes
    std::optional<ParseError> problem;  ///< the error after the last item
};

/// The text of the value with `key`; empty if there is none.
std::string_view find_value_text(std::span<const Value> values, std::string_view key);

/// Equivalent to `==`, but inlined, which is faster than memcmp for short keys.
[[gnu::always_inline]] inline bool are_keys_equal(std::string_view a, std::string_view b) {
    constexpr std::size_t word = 8;
    if (a.size() != b.size()) return false;
    if (a.size() < word) return a == b;
    const auto same_at = [&](std::size_t offset) {
        return std::memcmp(&a[offset], &b[offset], word) == 0;
    };
    for (std::size_t offset = 0; offset + word < a.size(); offset += word) {
        if (!same_at(offset)) return false;
    }
    return same_at(a.size() - word);
}

/// A name without its namespace prefix.
inline std::string_view get_local_name(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
}

std::int64_t count_line_ends(std::string_view text);

std::string format_tag_mismatch_error(std::string_view opened, std::string_view closed);
std::string format_misplaced_element_error(std::string_view parent, std::string_view child);
std::string format_nesting_error();

}  // namespace knockon::log_readers::xes
