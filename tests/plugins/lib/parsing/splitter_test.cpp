#include "parsing/csv/splitter.hpp"

#include <csv.h>
#include <hwy/highway.h>

#include <random>

#include "parsing/rows/limits.hpp"
#include "support/catch.hpp"

namespace knockon::log_readers {
namespace {

using CsvRows = std::vector<std::vector<std::string>>;

CsvRows parse_with_libcsv(const std::string& text, char delimiter) {
    CsvRows rows(1);
    const auto on_field = [](void* data, std::size_t size, void* out) {
        static_cast<CsvRows*>(out)->back().emplace_back(static_cast<char*>(data), size);
    };
    const auto on_row = [](int, void* out) { static_cast<CsvRows*>(out)->emplace_back(); };
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, delimiter);
    csv_parse(&parser, text.data(), text.size(), on_field, on_row, &rows);
    csv_free(&parser);
    rows.pop_back();
    return rows;
}

void append_rows(std::string_view block, char delimiter, CsvRows& rows) {
    const std::string text = std::string{block}.append(parsing::text_padding, '"');
    parsing::CsvIndex index;
    parsing::split_csv({text.data(), block.size()}, delimiter, index);
    std::size_t start = 0;
    for (std::size_t row = 0, field = 0; row < index.rows; ++row) {
        const bool empty_line =
            index.row_ends[row] == field + 1 && index.field_ends[field] == start;
        rows.emplace_back();
        for (std::string scratch; field < index.row_ends[row]; ++field) {
            const std::size_t end = index.field_ends[field];
            rows.back().emplace_back(
                parsing::decode_csv_field({&text[start], end - start}, scratch));
            start = end + 1;
        }
        if (empty_line) rows.pop_back();
    }
}

/// `lenient` adds what RFC 4180 forbids: blanks around fields, and quotes in unquoted fields.
std::string make_random_csv(std::mt19937& random, char delimiter, bool lenient) {
    const std::vector<std::string> breaks{"\n", "\r\n", "\r", "\n\n"};
    const std::vector<std::string> quoted{"a", "é", " ", "\"\"", "\n", "\r\n", {delimiter}, "\\"};
    const auto one_of = [&](const auto& choices) { return choices[random() % choices.size()]; };
    const auto blank = [&] { return lenient && random() % 4 == 0 ? " " : ""; };
    std::string text;
    while (text.size() < 200) {
        for (std::size_t fields = 2 + random() % 4; fields > 0; --fields) {
            text += blank();
            if (random() % 2 == 0) {
                text += '"';
                for (std::size_t parts = random() % 6; parts > 0; --parts) text += one_of(quoted);
                text += '"';
            } else if (const std::size_t length = random() % 9; length > 0) {
                text.append(length, 'x').append(lenient ? random() % 3 : 0, '"');
            }
            text += blank();
            text += fields > 1 ? std::string{delimiter} : one_of(breaks);
        }
    }
    return text;
}

TEST_CASE("the splitter agrees with libcsv wherever a block ends") {
    std::mt19937 random{7};
    for (int round = 0; round < 60; ++round) {
        const char delimiter = ",;\t|"[round % 4];
        const std::string text = make_random_csv(random, delimiter, round % 3 == 0);
        const CsvRows expected = parse_with_libcsv(text, delimiter);
        CAPTURE(text);
        for (std::size_t split_offset = 0; split_offset <= text.size(); ++split_offset) {
            const std::size_t complete_size =
                parsing::find_complete_csv_rows_end(text.substr(0, split_offset), delimiter);
            CsvRows rows;
            append_rows(text.substr(0, complete_size), delimiter, rows);
            const std::size_t rows_before_split = rows.size();
            append_rows(text.substr(complete_size), delimiter, rows);
            REQUIRE(rows == expected);
            const std::size_t seen = split_offset - text.substr(0, split_offset).ends_with('\r');
            REQUIRE(rows_before_split == parse_with_libcsv(text.substr(0, seen), delimiter).size());
        }
    }
}

TEST_CASE("the splitter agrees with libcsv on every instruction set that this machine has") {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        std::mt19937 random{8};
        std::string text;
        while (text.size() < 20'000) text += make_random_csv(random, ',', false);
        CsvRows rows;
        append_rows(text, ',', rows);
        hwy::SetSupportedTargetsForTest(0);
        CHECK(rows == parse_with_libcsv(text, ','));
    }
}

}  // namespace
}  // namespace knockon::log_readers
