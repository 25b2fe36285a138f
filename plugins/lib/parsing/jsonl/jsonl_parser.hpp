// Parses JSON Lines into events.
#pragma once

#include "parsing/rows/row_parser.hpp"

namespace knockon::parsing {

/// The keys of the objects in `start`, in order of first appearance. Ignores malformed lines.
std::vector<std::string> collect_jsonl_keys(std::string_view start);

/// Like `collect_jsonl_keys`, for the members of nested objects: "order.id".
std::vector<std::string> collect_jsonl_paths(std::string_view start);

/// `plan` must use MoreColumns::possible; the parser adds new keys to it. A member of a nested
/// object is a column only if it is in `paths`.
std::unique_ptr<RowParser> make_jsonl_parser(EventPlan& plan, EventEncoder encoder,
                                             std::vector<std::string> paths);

}  // namespace knockon::parsing
