#include "authoring/recorded_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace knockon::host {
namespace {

/// Returns the printable part of the line around byte `offset`.
std::string format_excerpt(std::string_view text, std::size_t offset) {
    constexpr std::size_t margin = 60;
    const std::size_t line = text.substr(0, offset).rfind('\n') + 1;
    if (line == text.size()) return "nothing";
    const std::size_t first = std::max(line, offset - std::min(offset, margin));
    std::string part{
        text.substr(first, std::min(text.find('\n', offset), offset + margin) - first)};
    std::ranges::replace_if(part, [](unsigned char c) { return std::isprint(c) == 0; }, '?');
    return first > line ? "..." + part : part;
}

}  // namespace

std::string describe_first_difference(RecordedOutputs expected, RecordedOutputs actual) {
    for (const auto& [output_name, text] : actual) expected.try_emplace(output_name);
    for (const auto& [output_name, text] : expected) {
        if (text == actual[output_name]) continue;
        const auto mismatch_position = std::ranges::mismatch(text, actual[output_name]).in1;
        const std::size_t offset = mismatch_position - text.begin();
        return fmt::format("line {} of {} changes\nfrom {}\nto   {}",
                           std::count(text.begin(), mismatch_position, '\n') + 1, output_name,
                           format_excerpt(text, offset),
                           format_excerpt(actual[output_name], offset));
    }
    return "";
}

RecordedOutputs concatenate_outputs(RecordedOutputs before, const RecordedOutputs& after,
                                    const RecordedOutputs& expected) {
    for (const auto& [output_name, text] : after) {
        const bool restarts = !output_name.starts_with("output") &&
                              expected.contains(output_name) && expected.at(output_name) == text;
        before[output_name] = restarts ? text : before[output_name] + text;
    }
    return before;
}

}  // namespace knockon::host
