#include "xes/fragment.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace knockon::log_readers::xes {

std::int64_t Fragment::get_line_number(const char* position) const {
    return first_line + count_line_ends({text.data(), position});
}

std::string_view find_value_text(std::span<const Value> values, std::string_view key) {
    const auto found = std::ranges::find(values, key, &Value::key);
    return found == values.end() ? std::string_view{} : found->text;
}

std::int64_t count_line_ends(std::string_view text) {
    // Compilers vectorise a loop of fixed length with a counter of one byte.
    constexpr std::size_t stride = 240;
    std::int64_t total = 0;
    for (; text.size() >= stride; text.remove_prefix(stride)) {
        std::uint8_t count = 0;
        for (std::size_t offset = 0; offset < stride; ++offset) count += text[offset] == '\n';
        total += count;
    }
    for (const char byte : text) total += byte == '\n';
    return total;
}

std::string format_tag_mismatch_error(std::string_view opened, std::string_view closed) {
    return fmt::format("malformed XML: expected </{:.80}>, found </{:.80}>", opened, closed);
}

std::string format_misplaced_element_error(std::string_view parent, std::string_view child) {
    return fmt::format("<{0:.80}> is not allowed inside <{1:.80}>; is a </{1:.80}> missing?", child,
                       parent);
}

std::string format_nesting_error() {
    return fmt::format("elements are nested deeper than the limit of {}", max_nesting_depth);
}

}  // namespace knockon::log_readers::xes
