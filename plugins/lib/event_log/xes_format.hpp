// Definitions shared by the XES reader and writer.
#pragma once

#include <knockon/abi.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace knockon::event_log::xes {

inline constexpr std::string_view name_key = "concept:name";
inline constexpr std::string_view time_key = "time:timestamp";
inline constexpr std::string_view resource_key = "org:resource";
inline constexpr std::string_view lifecycle_key = "lifecycle:transition";
inline constexpr std::string_view start_key = "start_timestamp";
inline constexpr std::string_view bridged_key = "knockon:bridged";

/// An attribute's type. From `list` on, the value is XML that the reader has validated and
/// normalized.
enum class Tag : std::uint8_t {
    string,
    date,
    integer,
    real,
    boolean,
    id,
    list,
    container,
    nested,        ///< the attributes inside one that has a value, in the column KEY#nested
    declarations,  ///< the header columns named below
};

inline constexpr std::string_view nested_suffix = "#nested";
inline constexpr std::string_view extensions_column = "#extensions";
inline constexpr std::string_view trace_globals_column = "#trace_globals";
inline constexpr std::string_view event_globals_column = "#event_globals";
inline constexpr std::string_view classifiers_column = "#classifiers";

struct Extension {
    std::string_view name;
    std::string_view prefix;
};

/// The writer always declares these, so the reader omits them.
inline constexpr std::array<Extension, 4> standard_extensions{{{"Concept", "concept"},
                                                               {"Time", "time"},
                                                               {"Organizational", "org"},
                                                               {"Lifecycle", "lifecycle"}}};

/// The name of the element, for a tag up to `container`.
constexpr std::string_view get_element_name(Tag tag) {
    constexpr std::array<std::string_view, 8> names{"string",  "date", "int",  "float",
                                                    "boolean", "id",   "list", "container"};
    return names[std::to_underlying(tag)];
}

/// The flags of an attribute's column. They distinguish the tags that are stored as text.
constexpr std::uint32_t get_column_flags(Tag tag) {
    return KNOCKON_ATTRIBUTE | (tag >= Tag::id ? static_cast<std::uint32_t>(tag) << 8U : 0);
}

/// The tag of a text column.
constexpr Tag get_column_tag(std::uint32_t flags) {
    const auto tag = static_cast<Tag>((flags & KNOCKON_FORMAT_BITS) >> 8U);
    return tag >= Tag::id && tag <= Tag::declarations ? tag : Tag::string;
}

/// If true, `append_escaped` copies `text` unchanged.
bool needs_no_escaping(std::string_view text);

/// Appends `text` escaped for a double-quoted XML attribute. XML forbids most control characters,
/// so each becomes its Control Picture (from U+2400), and U+FFFE and U+FFFF become U+FFFD. Returns
/// the number of replaced characters.
std::size_t append_escaped(std::string& out, std::string_view text);

}  // namespace knockon::event_log::xes
