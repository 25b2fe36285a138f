// Samples the columns of a format with named members, such as JSON Lines, through its parser.
#pragma once

#include "parsing/rows/row_format.hpp"

namespace knockon::parsing {

using MemberParserFactory = std::unique_ptr<RowParser> (*)(EventPlan&, EventEncoder);

/// The sample is empty unless the case and the activity can be selected by name.
ColumnSample sample_parsed_columns(const std::vector<std::string>& columns,
                                   const FormatRequest& request, MemberParserFactory make_parser);

}  // namespace knockon::parsing
