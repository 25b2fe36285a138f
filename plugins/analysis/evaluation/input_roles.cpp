#include "input_roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace knockon::evaluation {
namespace {

/// Returns the option lines of the stage `input`, followed recursively by those of its first input.
std::vector<std::string> collect_upstream_settings(std::string_view pipeline,
                                                   std::string_view input) {
    const std::string heading = fmt::format("[stages.{}]\n", input.substr(0, input.find('.')));
    const std::size_t begin = pipeline.find(heading);
    if (begin == std::string_view::npos) return {};
    std::istringstream lines{std::string{pipeline.substr(begin + heading.size())}};
    std::vector<std::string> settings;
    for (std::string line; std::getline(lines, line) && !line.empty();) {
        if (!line.starts_with("inputs = ")) {
            settings.push_back(line);
        } else if (const std::size_t quote = line.find('"'); quote != std::string::npos) {
            const std::string first = line.substr(quote + 1, line.find('"', quote + 1) - quote - 1);
            std::ranges::move(collect_upstream_settings(pipeline, first),
                              std::back_inserter(settings));
        }
    }
    return settings;
}

}  // namespace

InputRoles::InputRoles(std::span<const Input> inputs,
                       const std::optional<std::string>& truth_name) {
    const auto get_type = [&](std::size_t input) {
        return std::string_view{inputs[input].type->name};
    };
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        if (get_type(input) == "calendar") continue;
        const std::string_view name = inputs[input].name;
        const bool is_truth =
            truth_name ? name == *truth_name : name == "truth" || name.ends_with(".truth");
        if (is_truth && !truth) {
            truth = input;
        } else {
            sides.push_back(input);
        }
    }
    if (truth_name && !truth) {
        throw OptionError{"truth", fmt::format("add \"{}\" to the stage's inputs", *truth_name)};
    }
    const auto is_outliers = [&](std::size_t input) { return get_type(input) == "outliers"; };
    if (sides.size() > 2 && std::ranges::count_if(sides, is_outliers) == 1) {
        reference = *std::ranges::find_if(sides, is_outliers);
        std::erase(sides, *reference);
    }
    if (sides.size() < 2) {
        throw std::runtime_error{"the input \"sides\" requires two or more results to compare"};
    }

    const auto check_same_type = [&](std::size_t other) {
        if (get_type(other) == get_type(sides[0])) return;
        throw std::runtime_error{fmt::format(
            R"(cannot compare the {} of "{}" with the {} of "{}"; connect inputs of one type)",
            get_type(sides[0]), inputs[sides[0]].name, get_type(other), inputs[other].name)};
    };
    std::ranges::for_each(sides, check_same_type);
    if (truth && get_type(*truth) != "patterns") check_same_type(*truth);
}

std::vector<std::string> find_distinct_settings(std::string_view pipeline,
                                                std::span<const std::string> sides) {
    std::vector<std::vector<std::string>> settings;
    for (const std::string& side : sides) {
        settings.push_back(collect_upstream_settings(pipeline, side));
    }
    const auto is_common = [&](const std::string& line) {
        return std::ranges::all_of(
            settings, [&](const auto& lines) { return std::ranges::contains(lines, line); });
    };
    std::vector<std::string> distinct;
    for (std::vector<std::string> lines : settings) {
        std::erase_if(lines, is_common);
        distinct.push_back(fmt::format("{}", fmt::join(lines, ", ")));
    }
    return distinct;
}

}  // namespace knockon::evaluation
