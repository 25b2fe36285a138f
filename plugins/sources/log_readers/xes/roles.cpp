#include "xes/roles.hpp"

#include <fmt/format.h>

#include <utility>

#include "event_log/log_columns.hpp"
#include "parsing/reader_context.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::log_readers::xes {
namespace {

constexpr std::array standard_role_keys{event_log::xes::time_key,     event_log::xes::start_key,
                                        event_log::xes::resource_key, event_log::xes::lifecycle_key,
                                        event_log::xes::bridged_key,  event_log::xes::name_key};

std::string get_option_or(const std::string& option, std::string_view default_key) {
    return option.empty() ? std::string{default_key} : option;
}

}  // namespace

Roles::Roles(const parsing::ReaderOptions& options)
    : keys{get_option_or(options.timestamp, event_log::xes::time_key),
           get_option_or(options.start_timestamp, event_log::xes::start_key),
           get_option_or(options.resource, event_log::xes::resource_key),
           get_option_or(options.lifecycle, event_log::xes::lifecycle_key),
           std::string{event_log::xes::bridged_key}},
      event_case_key{get_option_or(options.get_case_name(), "case:concept:name")} {
    if (options.case_columns.size() > 1)
        throw OptionError{"case", "the case id of an XES log is a single attribute"};
    trace_case_key = event_log::get_attribute_name(event_case_key);
}

void Roles::resolve_keys(const parsing::ReaderOptions& options, const KeySet& sample,
                         const Header& header, const std::string& file, Context context) {
    const auto throw_missing_key = [&](std::string_view missing, const char* option) {
        throw OptionError{
            option,
            fmt::format("{}: the events have no {}; their attributes are {}; name the {} with {}",
                        file, parsing::quote_value(missing),
                        parsing::quote_names(std::vector(sample.begin(), sample.end())), option,
                        context.flag(option, "KEY"))};
    };
    const auto activity = select_activity_keys(options.activity, sample, header);
    if (activity.empty())
        throw_missing_key(get_option_or(options.activity, event_log::xes::name_key), "activity");
    keys.insert(keys.end(), activity.begin(), activity.end());

    has_times = sample.contains(get_key(Role::time));
    const bool is_named = !options.timestamp.empty() && !options.ignores_times(context.wanted());
    if (!has_times && (parsing::requires_times(context.wanted()) || is_named))
        throw_missing_key(get_key(Role::time), "timestamp");

    context.note(fmt::format("activity: {}; time: {}", fmt::join(activity, "+"),
                             has_times ? get_key(Role::time) : "none, so events keep file order"));
}

bool Roles::has_own_column(std::string_view attribute) const {
    for (std::size_t role = 0; role < standard_role_keys.size(); ++role) {
        const bool joined = role + 1 == standard_role_keys.size() && role + 1 < keys.size();
        if (attribute == standard_role_keys[role]) return attribute == keys[role] && !joined;
    }
    return false;
}

KeyFilter Roles::make_key_filter(const parsing::ReaderOptions& options,
                                 const Wanted& wanted) const {
    KeyFilter selected;
    if (wanted.all()) selected.add_all(true);
    selected.add(trace_case_key);
    selected.add(event_case_key);
    // A configured key is always parsed, so that its absence can be reported.
    const bool skips_resource = !wanted.column("resource") && options.resource.empty();
    for (std::size_t role = 0; role < keys.size(); ++role) {
        if (skips_resource && role == std::to_underlying(Role::resource)) continue;
        selected.add(keys[role]);
    }
    for (const KnockonNeed& need : wanted.needs()) {
        if (need.name != nullptr) selected.add(event_log::get_attribute_name(need.name));
    }
    return selected;
}

std::vector<std::string> Roles::get_time_keys(const Wanted& wanted) const {
    std::vector<std::string> selected{get_key(Role::time), get_key(Role::start)};
    for (const KnockonNeed& need : wanted.needs()) {
        if (need.name == nullptr || Type{need.type} != Type::time) continue;
        const std::string_view name = need.name;
        if (name != "time" && name != "start_time")
            selected.emplace_back(event_log::get_attribute_name(name));
    }
    return selected;
}

}  // namespace knockon::log_readers::xes
