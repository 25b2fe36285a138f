// Helpers for the host calls that all readers make.
#pragma once

#include <knockon/context.hpp>

namespace knockon::parsing {

/// Whether a downstream stage requests `column` by name, rather than as one of all columns.
inline bool is_requested_by_name(const Wanted& wanted, std::string_view column) {
    return std::ranges::any_of(wanted.needs(), [&](const KnockonNeed& need) {
        return need.name != nullptr && need.name == column;
    });
}

/// Whether a downstream stage requires the column "time".
inline bool requires_times(const Wanted& wanted) {
    return std::ranges::any_of(wanted.needs(), [](const KnockonNeed& need) {
        return need.required != 0 && need.name != nullptr && need.name == std::string_view{"time"};
    });
}

/// Reports `fraction`, in [0, 1], to the host if it is known.
inline void report_progress(const Context& context, std::optional<double> fraction) {
    constexpr std::uint64_t steps = 10'000;
    if (fraction) context.progress(static_cast<std::uint64_t>(*fraction * steps), steps);
}

}  // namespace knockon::parsing
