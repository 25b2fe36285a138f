#include "sweep/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <knockon/context.hpp>

namespace knockon::host {
namespace {

std::string trim_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return std::string{text.substr(0, text.find_last_not_of(' ') + 1)};
}

/// Splits at commas outside TOML strings, arrays and tables. Returns std::nullopt if one is
/// unterminated.
std::optional<std::vector<std::string>> split_values(std::string_view list) {
    std::vector<std::string> values;
    std::size_t begin = 0;
    for (std::size_t end = 0; end <= list.size(); ++end) {
        if (end < list.size() && list[end] != ',') continue;
        std::string value = trim_spaces(list.substr(begin, end - begin));
        if (value.find_first_of("\"'[{") == 0 && !parse_value(value)) continue;
        values.push_back(std::move(value));
        begin = end + 1;
    }
    return begin > list.size() ? std::optional{values} : std::nullopt;
}

std::string find_invalid_value(const std::vector<std::string>& values) {
    std::set<std::string_view> seen;
    for (const std::string& value : values) {
        if (value.empty()) return "a value is missing; write empty text as '\"\"'";
        if (!seen.insert(value).second) return fmt::format("{} is listed twice", value);
    }
    return "";
}

}  // namespace

Grid::Grid(const std::vector<std::string>& varied, Diagnostics& diagnostics) {
    for (const std::string& specification : varied) add(specification, diagnostics);
}

void Grid::add(const std::string& varied, Diagnostics& diagnostics) {
    const std::string flag = "--vary " + varied;
    const std::size_t equals = varied.find('=');
    if (equals == std::string::npos || varied.find('.') > equals) {
        return diagnostics.add({flag}, "write --vary stage.option=a,b,c");
    }
    const std::string key = varied.substr(0, equals);
    if (std::ranges::contains(axes_, key, &Axis::key)) {
        return diagnostics.add({flag}, key + " is varied twice; list all its values in one --vary");
    }
    const auto values = split_values(std::string_view{varied}.substr(equals + 1));
    if (!values) {
        return diagnostics.add({flag}, "a value that starts with a quote or bracket must be TOML");
    }
    if (const std::string violation = find_invalid_value(*values); !violation.empty()) {
        return diagnostics.add({flag}, violation);
    }
    if (size_ * values->size() > max_combinations) {
        return diagnostics.add({flag}, fmt::format("this makes {} combinations, and a sweep has at "
                                                   "most {}; try fewer values",
                                                   size_ * values->size(), max_combinations));
    }
    size_ *= values->size();
    axes_.push_back({key, *values, flag});
}

std::size_t Grid::get_value_index(std::size_t combination, std::size_t axis) const {
    for (std::size_t later_axis = axis + 1; later_axis < axes_.size(); ++later_axis) {
        combination /= axes_[later_axis].values.size();
    }
    return combination % axes_[axis].values.size();
}

std::string Grid::get_label(std::size_t combination, std::size_t axis) const {
    const std::string& raw_value = axes_[axis].values[get_value_index(combination, axis)];
    if (raw_value.find_first_of("\"'") != 0) return raw_value;
    return parse_value(raw_value).value_or(toml::table{})["value"].value_or(raw_value);
}

std::vector<Override> Grid::make_overrides(std::size_t combination) const {
    std::vector<Override> override_list;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        const auto& [key, values, flag] = axes_[axis];
        override_list.push_back({key, values[get_value_index(combination, axis)], flag});
    }
    return override_list;
}

std::string Grid::format_flags(std::size_t combination) const {
    std::vector<std::string> flag_list;
    for (const Override& override_entry : make_overrides(combination)) {
        flag_list.push_back("--set " + shell_word(override_entry.key) + '=' +
                            shell_word(override_entry.value));
    }
    return join_strings(flag_list, " ");
}

}  // namespace knockon::host
