// Maps the attribute keys of an XES log to roles: activity, time and so on.
#pragma once

#include <knockon/context.hpp>

#include <utility>

#include "parsing/reader_options.hpp"
#include "xes/activity_keys.hpp"
#include "xes/value_parser.hpp"

namespace knockon::log_readers::xes {

enum class Role : std::uint8_t { time, start, resource, lifecycle, bridged, activity };

struct Roles {
    /// Applies `options`. The activity keys remain unresolved.
    explicit Roles(const parsing::ReaderOptions& options);

    /// Resolves the remaining roles from the keys in `sample`. Throws OptionError if one is
    /// missing.
    void resolve_keys(const parsing::ReaderOptions& options, const KeySet& sample,
                      const Header& header, const std::string& file, Context context);

    const std::string& get_key(Role role) const { return keys[std::to_underlying(role)]; }

    /// Whether an XES writer would write a role's column under the key `attribute`.
    bool has_own_column(std::string_view attribute) const;

    KeyFilter make_key_filter(const parsing::ReaderOptions& options, const Wanted& wanted) const;
    std::vector<std::string> get_time_keys(const Wanted& wanted) const;

    /// One for each role, but a classifier may have several for the activity.
    std::vector<std::string> keys;
    std::string trace_case_key;
    std::string event_case_key;  ///< for events outside any trace
    bool has_times = true;
};

/// Whether a value can name a case, an activity or the like. pm4py writes a missing one as the
/// float "nan".
inline bool is_name(const Value* value) {
    return value != nullptr && !value->text.empty() && (value->parsed || value->type != Tag::real);
}

}  // namespace knockon::log_readers::xes
