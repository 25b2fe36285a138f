#pragma once

#include <array>
#include <knockon/schema.hpp>

namespace knockon::schemas {

inline constexpr std::array<std::string_view, 6> disruption_kinds{
    "outage", "slowdown", "demand_surge", "closure", "batch", "change"};
inline constexpr std::array<std::string_view, 4> effect_mechanisms{"direct", "flow",
                                                                   "shared_resource", "blocking"};

/// Causes of delay. Lengths of time are seconds of working time.
///
/// `activity` is the one that cases waited for, or the one at which a demand surge entered; if the
/// disruption is `process_wide`, the one with the largest effect. `resources` is a JSON array.
/// `start` and `end` bound the cause. `arrivals` counts
/// the cases that reached `activity` in that time, and `cases` all that were delayed. `rate_ratio`
/// is the observed over the expected departures, or arrivals. `excess` is the sum of the effects,
/// with a 90% interval; `excess_service` is the part that is longer service rather than waiting.
///
/// An effect lasts until its backlog has drained. It spread from `parent` by `mechanism`, and most
/// of its cases came from the activity `from`. `usual` is the mean duration without it.
///
/// The header's `tested_from` is present if the log holds only the cases that ended after it.
inline const DataType& get_disruptions_type() {
    static const DataType type{
        "disruptions",
        1,
        "Root causes of delay, with their effects",
        {{"disruptions",
          {{"id", Type::integer},
           {"kind", Type::text},
           {"activity", Type::symbol},
           {"process_wide", Type::boolean},
           {"resources", Type::text},
           {"start", Type::time},
           {"end", Type::time},
           {"ongoing", Type::boolean},
           {"cases", Type::integer},
           {"arrivals", Type::integer},
           {"p_value", Type::number, may_be_absent},
           {"rate_ratio", Type::number, may_be_absent},
           {"excess", Type::number},
           {"excess_low", Type::number},
           {"excess_high", Type::number},
           {"excess_service", Type::number, may_be_absent},
           {"runs", Type::integer, may_be_absent},
           {"median_before", Type::number, may_be_absent},
           {"median_after", Type::number, may_be_absent}}},
         {"effects",
          {{"activity", Type::symbol},
           {"mechanism", Type::text},
           {"parent", Type::symbol, may_be_absent},
           {"from", Type::symbol, may_be_absent},
           {"cases", Type::integer},
           {"excess", Type::number},
           {"usual", Type::number},
           {"start", Type::time},
           {"end", Type::time}},
          "disruptions"},
         {"header",
          {{"median_case_duration", Type::number}, {"tested_from", Type::time, may_be_absent}},
          header_table},
         {"activities",
          {{"activity", Type::symbol}, {"serial_correlation", Type::number}},
          header_table}}};
    return type;
}

/// The waits that the disruptions delayed. `id` is that of a disruption or, if `condition` is set,
/// of a lasting condition. A censored wait has no `end`, and its `duration` runs to the end of the
/// log.
inline const DataType& get_delayed_waits_type() {
    static const DataType type{"delayed_waits",
                               1,
                               "The waits that disruptions delayed",
                               {{"waits",
                                 {{"id", Type::integer},
                                  {"condition", Type::boolean},
                                  {"case", Type::text},
                                  {"from", Type::symbol},
                                  {"to", Type::symbol},
                                  {"start", Type::time},
                                  {"end", Type::time, may_be_absent},
                                  {"duration", Type::number},
                                  {"excess", Type::number}}}}};
    return type;
}

}  // namespace knockon::schemas
