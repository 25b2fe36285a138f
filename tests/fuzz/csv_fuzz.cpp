#include "parsing/csv/splitter.hpp"
#include "row_checks.hpp"

namespace {

using knockon::fuzz::require;
using knockon::parsing::CsvIndex;

CsvIndex build_index(const std::string& rows) {
    const std::string padded = rows + std::string(knockon::parsing::text_padding, ',');
    CsvIndex index;
    knockon::parsing::split_csv({padded.data(), rows.size()}, ',', index);
    return index;
}

/// An extra row with a stray quote forces the same rows through the scalar splitter.
void check_splitters_agree(const std::string& rows) {
    const CsvIndex vector_index = build_index(rows);
    if (!vector_index.malformed_quotes.empty()) return;
    const CsvIndex scalar_index = build_index(rows + "5\" disk\n");
    require(scalar_index.malformed_quotes.empty() && scalar_index.rows == vector_index.rows + 1);
    require(scalar_index.lines == vector_index.lines + 1);
    require(std::equal(scalar_index.row_ends.begin(), scalar_index.row_ends.end() - 1,
                       vector_index.row_ends.begin()));
    require(std::equal(scalar_index.field_ends.begin(), scalar_index.field_ends.end() - 1,
                       vector_index.field_ends.begin()));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string bytes{data, data + size};
    check_splitters_agree(bytes + '\n');
    knockon::fuzz::check_rows(bytes, knockon::parsing::detect_csv_format);
    return 0;
}
