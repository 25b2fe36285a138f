// Detects the header and columns of a CSV or JSONL file from a prefix.
#pragma once

#include "parsing/rows/row_parser.hpp"

namespace knockon::parsing {

/// The size of the prefix that is sampled to detect the columns.
inline constexpr std::size_t row_sample_bytes = 256 << 10;
/// The size to which the prefix grows while `EventPlan::needs_larger_sample`.
inline constexpr std::size_t max_row_sample_bytes = 16 << 20;

struct RowFormat {
    std::shared_ptr<EventPlan> plan;
    MoreColumns more_columns = MoreColumns::never;
    RowParserFactory make_parser;
    /// The extent of the text before the first data row.
    std::size_t header_bytes = 0;
    std::size_t header_lines = 0;
    std::size_t title_rows = 0;
};

/// `options` outlives the format.
struct FormatRequest {
    /// A prefix of the file that consists of complete lines.
    std::string_view start;
    std::string_view file_name;
    const ReaderOptions& options;
    Wanted wanted;
    Intern intern;
    /// Whether the caller repeats the request with a longer `start` if the plan needs that.
    bool can_grow = false;
};

using FormatDetector = RowFormat (*)(const FormatRequest&);

// These throw if a required column is missing or ambiguous.
RowFormat detect_csv_format(const FormatRequest& request);
RowFormat detect_jsonl_format(const FormatRequest& request);

}  // namespace knockon::parsing
