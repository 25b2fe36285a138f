// A fast path that bypasses the XML scanner for the most common form of XES attribute.
#pragma once

#include "event_log/xes_format.hpp"
#include "xes/xml_bytes.hpp"

namespace knockon::log_readers::xes {

struct SimpleAttribute {
    event_log::xes::Tag tag;
    std::string_view key;
    std::string_view value;
    const char* end;
};

/// Matches `<TAG key="…" value="…"/>` without escapes. The text must be padded as in xml_bytes.hpp.
[[gnu::always_inline]] inline bool match_simple_attribute(const char* cursor,
                                                          SimpleAttribute& found) {
    using event_log::xes::Tag;
    using xml::skip_literal;
    if (skip_literal(cursor, "<string key=\"")) {
        found.tag = Tag::string;
    } else if (skip_literal(cursor, "<date key=\"")) {
        found.tag = Tag::date;
    } else if (skip_literal(cursor, "<float key=\"")) {
        found.tag = Tag::real;
    } else if (skip_literal(cursor, "<int key=\"")) {
        found.tag = Tag::integer;
    } else if (skip_literal(cursor, "<boolean key=\"")) {
        found.tag = Tag::boolean;
    } else {
        return false;
    }
    found.key = {cursor, xml::skip_plain_value(cursor, '"')};
    cursor += found.key.size();
    if (!skip_literal(cursor, "\" value=\"")) return false;
    found.value = {cursor, xml::skip_plain_value(cursor, '"')};
    cursor += found.value.size();
    if (!skip_literal(cursor, "\"/>") && !skip_literal(cursor, "\" />")) return false;
    found.end = cursor;
    return true;
}

}  // namespace knockon::log_readers::xes
