#include "row_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // A valid first line, so that nearly every input reaches the row parser.
    const std::string file = R"({"case": 1, "activity": "A", "time": "2021-01-07", "n": 1})"
                             "\n" +
                             std::string{data, data + size};
    knockon::fuzz::check_rows(file, knockon::parsing::detect_jsonl_format);
    return 0;
}
