// Invariants of the row parsers for arbitrary input.
#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include <knockon/types.hpp>
#include "parsing/rows/attribute_columns.hpp"
#include "parsing/rows/limits.hpp"
#include "parsing/rows/row_format.hpp"

namespace knockon::fuzz {

inline void require(bool condition) {
    if (!condition) std::abort();
}

/// Formats the events of `rows` and adds to `bad_rows`. Returns nullopt for a fatal parse error.
inline std::optional<std::string> format_events(std::string_view rows, parsing::RowParser& parser,
                                                const parsing::EventPlan& plan,
                                                std::int64_t& bad_rows) {
    if (rows.empty()) return "";
    const std::string padded = std::string{rows}.append(parsing::text_padding, '"');
    const parsing::EventBlock& block = parser.parse({padded.data(), rows.size()}, false);
    if (block.failure) return std::nullopt;
    bad_rows += block.counters.bad_rows;

    BatchBuilder batch{types::events()};
    parsing::AttributeColumns columns{plan, block.counters.attribute_kinds, batch.root(),
                                      batch.root()};
    std::string text;
    std::size_t row = 0;
    parsing::for_each_record(block.records, [&](const parsing::EventRecord& record) {
        text += fmt::format("{} {} {}\n", block.cases.at(row).text, record.activity, record.time);
        parsing::for_each_attribute(record, plan.get_layout(),
                                    [&](std::size_t, std::string_view value) { text += value; });
        columns.write(record, row, row);
        ++row;
    });
    require(row == block.cases.size());
    return text;
}

/// Reading never crashes, and gives the same events wherever a block ends.
inline void check_rows(std::string_view bytes,
                       parsing::RowFormat (*detect_format)(const parsing::FormatRequest&)) {
    const std::string file = std::string{bytes} + '\n';
    const parsing::ReaderOptions options;
    const KnockonNeed all_columns{};
    std::map<std::string, std::uint32_t> symbols;
    const auto intern = [&](std::string_view text) {
        return symbols.emplace(text, symbols.size() + 1).first->second;
    };
    parsing::RowFormat format;
    try {
        format = detect_format({file, "log", options, Wanted{{&all_columns, 1}}, intern});
    } catch (const std::runtime_error&) {
        return;
    }
    const auto parser = format.make_parser();
    const std::string_view rows = std::string_view{file}.substr(format.header_bytes);
    std::int64_t single_pass_bad_rows = 0;
    const auto single_pass = format_events(rows, *parser, *format.plan, single_pass_bad_rows);
    if (!single_pass) return;

    for (const std::size_t split_offset : {rows.size() / 3, rows.size() / 2, rows.size() * 7 / 8}) {
        const std::size_t complete_size =
            parser->find_complete_rows_end(rows.substr(0, split_offset));
        std::int64_t split_bad_rows = 0;
        parser->set_column_order(nullptr);
        const auto first =
            format_events(rows.substr(0, complete_size), *parser, *format.plan, split_bad_rows);
        const auto second =
            format_events(rows.substr(complete_size), *parser, *format.plan, split_bad_rows);
        require(first && second && *first + *second == *single_pass &&
                split_bad_rows == single_pass_bad_rows);
    }
}

}  // namespace knockon::fuzz
