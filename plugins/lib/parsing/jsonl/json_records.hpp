// Converts the other layouts of JSON records to JSON Lines.
#pragma once

#include "io/generated_input.hpp"

namespace knockon::parsing {

enum class JsonLayout {
    lines,            ///< JSON Lines, or text that no other layout fits.
    sequence,         ///< Objects that span lines, as jq prints them.
    array,            ///< `[{...}, {...}]`
    wrapper,          ///< `{"count": 2, "events": [{...}, {...}]}`
    line_or_wrapper,  ///< One line with an array of objects, which may be an event's attribute.
    ocel,
};

/// Peeks at up to `max_row_bytes` of `input`.
JsonLayout detect_json_layout(io::Input& input);

/// `layout` is sequence, array or wrapper. A record keeps the number of the line in which it
/// starts, unless an earlier record has taken it. Validates only the text between records.
/// `input` outlives the result.
io::Chunks convert_to_jsonl(io::Input& input, JsonLayout layout);

}  // namespace knockon::parsing
