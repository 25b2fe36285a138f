// The converters of JSON documents and worksheets never crash, and reject only with a message.
#include <cstdlib>

#include "parsing/jsonl/json_records.hpp"
#include "plugins/sources/log_readers/xes/memory_file.hpp"
#include "xlsx/sheet_converter.hpp"

namespace knockon::fuzz {
namespace {

void convert_file(const std::string& path, bool is_sheet) {
    namespace xlsx = log_readers::xlsx;
    auto input = std::make_unique<io::Input>(path);
    const parsing::JsonLayout layout = parsing::detect_json_layout(*input);
    const xlsx::CellTables tables{"ab",
                                  {0, 1, 2},
                                  {xlsx::NumberKind::number, xlsx::NumberKind::date,
                                   xlsx::NumberKind::time, xlsx::NumberKind::duration}};
    char last_byte = '\n';
    for (const std::string_view chunk : is_sheet
                                            ? xlsx::convert_to_csv(std::move(input), tables, ',')
                                            : parsing::convert_to_jsonl(*input, layout)) {
        if (!chunk.empty()) last_byte = chunk.back();
    }
    if (last_byte != '\n') std::abort();
}

}  // namespace
}  // namespace knockon::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string text{data, data + size};
    const bool is_sheet = text.starts_with('<');
    const knockon::test::MemoryFile file{is_sheet ? "<sheetData>" + text + "</sheetData>" : text};
    try {
        knockon::fuzz::convert_file(file.get_path(), is_sheet);
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): invalid input
    }
    knockon::log_readers::xlsx::classify_format_code(text);
    knockon::log_readers::xlsx::decode_escapes(text);
    return 0;
}
