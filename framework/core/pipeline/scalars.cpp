#include "pipeline/scalars.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "pipeline/pipeline_file.hpp"

namespace knockon::host {
namespace {

std::string describe_range(const OptionInfo& option) {
    const char* unit = option.kind == KNOCKON_OPTION_DURATION ? "s" : "";
    const bool has_maximum = option.has_flag(KNOCKON_MAXIMUM);
    const std::string maximum_text = fmt::format("at most {}{}", option.maximum, unit);
    if (!option.has_flag(KNOCKON_MINIMUM)) return has_maximum ? " of " + maximum_text : "";
    const std::string minimum_text = fmt::format("{}{}", option.minimum, unit);
    if (option.has_flag(KNOCKON_ABOVE))
        return " above " + minimum_text + (has_maximum ? " and " + maximum_text : "");
    return has_maximum ? fmt::format(" from {} to {}{}", minimum_text, option.maximum, unit)
                       : " of at least " + minimum_text;
}

std::string describe_kind(const OptionInfo& option) {
    switch (option.kind) {
        case KNOCKON_OPTION_BOOLEAN: return "true or false";
        case KNOCKON_OPTION_INTEGER: return "an integer" + describe_range(option);
        case KNOCKON_OPTION_NUMBER: return "a number" + describe_range(option);
        case KNOCKON_OPTION_DURATION:
            return "a duration" + describe_range(option) + R"( such as "7d" or "90m")";
        case KNOCKON_OPTION_TIME: return "a date such as 2018-01-01 or 2018-01-01T09:00:00Z";
        case KNOCKON_OPTION_INPUT_FILE: return "a file to read";
        case KNOCKON_OPTION_OUTPUT_FILE: return "a file to write";
        case KNOCKON_OPTION_RECORD: return "a table";
        case KNOCKON_OPTION_SLOT: return fmt::format("a {}", option.slot);
        default:
            if (option.choices == nullptr) return "text";
            return "one of \"" + join_strings(option.get_choices(), "\", \"") + '"';
    }
}

bool is_in_range(const OptionInfo& option, double number) {
    if (!std::isfinite(number)) return false;
    if (option.has_flag(KNOCKON_MAXIMUM) && number > option.maximum) return false;
    if (!option.has_flag(KNOCKON_MINIMUM)) return true;
    return option.has_flag(KNOCKON_ABOVE) ? number > option.minimum : number >= option.minimum;
}

/// A time without an offset is UTC.
std::optional<Time> read_time(const toml::node& node) {
    if (const auto* text = node.as_string()) {
        const auto parsed = parse_value(text->get());
        if (!parsed || (*parsed)["value"].is_string()) return std::nullopt;
        return read_time(*parsed->get("value"));
    }
    if (!node.is_date() && !node.is_date_time()) return std::nullopt;
    const auto [date, clock, offset] =
        node.is_date() ? toml::date_time{node.as_date()->get()} : node.as_date_time()->get();
    namespace chrono = std::chrono;
    return chrono::sys_days{chrono::year{date.year} / date.month / date.day} +
           chrono::hours{clock.hour} +
           chrono::minutes{clock.minute - (offset ? offset->minutes : 0)} +
           chrono::seconds{clock.second} + Duration{clock.nanosecond / 1000};
}

/// A non-string scalar from the command line or in a map is accepted as text.
std::optional<std::string> read_string(const OptionInfo& option, const toml::node& node) {
    if (node.is_string()) return node.as_string()->get();
    if (!node.is_value()) return std::nullopt;
    const Location location = get_location(node.source());
    if (location.source.starts_with("--set ") && node.source().begin.column == sizeof("value = ")) {
        return location.source.substr(location.source.find('=') + 1);
    }
    return option.has_flag(KNOCKON_MAP) ? std::optional{to_toml(node)} : std::nullopt;
}

bool read_text(const OptionInfo& option, const toml::node& node, KnockonValue& value,
               std::string& text) {
    const auto configured = read_string(option, node);
    if (!configured || (configured->empty() && option.kind != KNOCKON_OPTION_TEXT)) return false;
    text = *configured;
    const std::vector<std::string> choices = option.get_choices();
    value.integer = std::ranges::find(choices, text) - choices.begin();
    return choices.empty() || value.integer < std::ssize(choices);
}

}  // namespace

std::string describe_accepted_values(const OptionInfo& option) {
    std::string description = describe_kind(option);
    if (option.absent_word == nullptr) return description;
    return fmt::format("{}, or \"{}\"", description, option.absent_word);
}

toml::table parse_default(const OptionInfo& option) {
    if (auto parsed = parse_value(option.default_value)) return std::move(*parsed);
    throw std::runtime_error{
        fmt::format("a plugin's default for option \"{}\" is not TOML", option.name)};
}

bool read_scalar(const OptionInfo& option, const toml::node& node, KnockonValue& value,
                 std::string& text) {
    switch (option.kind) {
        case KNOCKON_OPTION_BOOLEAN: value.integer = node.value_or(false); return node.is_boolean();
        case KNOCKON_OPTION_INTEGER: {
            const auto integer = node.is_number() ? node.value<std::int64_t>() : std::nullopt;
            value.integer = integer.value_or(0);
            return integer && is_in_range(option, static_cast<double>(*integer));
        }
        case KNOCKON_OPTION_NUMBER:
            value.number = node.is_number() ? node.value_or(std::nan("")) : std::nan("");
            return is_in_range(option, value.number);
        case KNOCKON_OPTION_DURATION: {
            const auto duration = parse_duration(node.value_or(to_toml(node)));
            value.integer = duration.value_or(Duration{}).count();
            return duration && is_in_range(option, Seconds{*duration}.count());
        }
        case KNOCKON_OPTION_TIME: {
            const auto time = read_time(node);
            value.integer = time.value_or(Time{}).time_since_epoch().count();
            return time.has_value();
        }
        default: return read_text(option, node, value, text);
    }
}

}  // namespace knockon::host
