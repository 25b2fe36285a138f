// Compares the JSON splitter of rows_source with simdjson, and with itself at other chunk sizes.
#include <simdjson.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "json_splitter.hpp"

namespace {

using Rows = std::vector<std::string>;

/// The rows as minified by simdjson; nullopt if `text` is rejected.
std::optional<Rows> split_rows(std::string_view text, std::size_t chunk_size) {
    knockon::batch_streams::JsonSplitter splitter{[&](std::string& chunk) {
        chunk = text.substr(0, chunk_size);
        text.remove_prefix(chunk.size());
    }};
    simdjson::dom::parser parser;
    Rows rows;
    try {
        for (std::string object; splitter.read_object(object);) {
            rows.push_back(simdjson::minify(parser.parse(object).value()));
        }
    } catch (const std::exception&) {
        return std::nullopt;
    }
    return rows;
}

std::optional<Rows> parse_object_array(const std::string& text) {
    simdjson::dom::parser parser;
    simdjson::dom::array array;
    if (parser.parse(text).get(array) != simdjson::SUCCESS) return std::nullopt;
    Rows rows;
    for (const simdjson::dom::element row : array) {
        if (!row.is_object()) return std::nullopt;
        rows.push_back(simdjson::minify(row));
    }
    return rows;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text{data, data + size};
    if (split_rows(text, size) != split_rows(text, 1 + size % 3)) std::abort();

    // Within the array, simdjson's limit on nesting would be reached one level sooner.
    if (std::ranges::count_if(text, [](char c) { return c == '[' || c == '{'; }) > 1000) return 0;
    const std::string array = '[' + text + ']';
    if (split_rows(array, array.size()) != parse_object_array(array)) std::abort();
    return 0;
}
