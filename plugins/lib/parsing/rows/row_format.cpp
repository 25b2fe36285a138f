#include "parsing/rows/row_format.hpp"

#include <fmt/format.h>

#include "io/utf8.hpp"
#include "parsing/csv/csv_parser.hpp"
#include "parsing/csv/csv_sample.hpp"
#include "parsing/jsonl/jsonl_parser.hpp"
#include "parsing/rows/parsed_sample.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::parsing {
namespace {

/// Wrongly decoded names would otherwise be reported as missing columns.
void require_utf8(std::string_view text, std::string_view file_name) {
    const auto fail_at = [&](std::size_t offset, std::string_view reason) {
        throw std::runtime_error{
            fmt::format("{}:{}: {}", file_name, 1 + count_lines(text.substr(0, offset)), reason)};
    };
    if (const auto offset = io::find_invalid_utf8(text)) {
        fail_at(*offset, io::format_invalid_utf8_error(text[*offset]));
    }
    if (const std::size_t zero = text.substr(0, 2).find('\0'); zero != std::string_view::npos) {
        fail_at(zero,
                "the text starts with a zero byte; specify the file's encoding, such as "
                "--set log.encoding=utf-16le");
    }
}

}  // namespace

RowFormat detect_csv_format(const FormatRequest& request) {
    const ReaderOptions& options = request.options;
    require_utf8(request.start, request.file_name);
    const auto header =
        find_csv_header(request.start, options.parse_delimiter(), get_configured_names(options));
    if (!header) {
        throw std::runtime_error{fmt::format(
            "{} is empty; a CSV log starts with a row of column names", request.file_name)};
    }
    ColumnSample sample = sample_csv_columns(request.start.substr(header->bytes), *header);
    sample.can_grow = request.can_grow;
    const auto plan = std::make_shared<EventPlan>(header->columns, MoreColumns::never, options,
                                                  request.wanted, request.file_name, sample);
    const auto make_parser = [=, &options,
                              interners = Interners::make_with_activity_limit(request.intern)] {
        return std::make_unique<CsvParser>(*header, *plan, EventEncoder{*plan, options, interners});
    };
    const std::size_t header_lines = count_lines(request.start.substr(0, header->bytes));
    return {plan, MoreColumns::never, make_parser, header->bytes, header_lines, header->title_rows};
}

RowFormat detect_jsonl_format(const FormatRequest& request) {
    const ReaderOptions& options = request.options;
    require_utf8(request.start, request.file_name);
    std::vector<std::string> keys = collect_jsonl_keys(request.start);
    if (keys.empty()) {
        if (request.start.find_first_not_of(" \t\r\n") != std::string_view::npos) {
            throw std::runtime_error{fmt::format(
                R"({}:1: {} is not JSON Lines, which has one object such as )"
                R"({{"case": "17", "activity": "A", "time": "2021-01-07T12:35:00Z"}} on each line)",
                request.file_name, quote_value(request.start.substr(0, request.start.find('\n'))))};
        }
        // Without events there are no keys, and nothing is missing.
        const ByRole<std::string> configured_names = get_configured_names(options);
        for (const Role role : all_roles) {
            if (!configured_names[role].empty()) keys.push_back(configured_names[role]);
            if (configured_names[role].empty() && role <= Role::time)
                keys.emplace_back(get_option_name(role));
        }
    }
    const auto plan = std::make_shared<EventPlan>(
        keys, MoreColumns::possible, options, request.wanted, request.file_name,
        sample_parsed_columns(keys, request, make_jsonl_parser));
    const auto make_parser = [=, &options,
                              interners = Interners::make_with_activity_limit(request.intern)] {
        return make_jsonl_parser(*plan, EventEncoder{*plan, options, interners});
    };
    return {plan, MoreColumns::possible, make_parser};
}

}  // namespace knockon::parsing
