#pragma once

#include <knockon/schema.hpp>

namespace knockon::schemas {

/// The ground truth for a disruption detector, sorted by `start`.
///
/// `kind` is "outage", "slowdown" or "demand_surge"; a surge's `activity` is the entry activity.
/// `start` and `end` bound the cause. `excess` is the total case duration less that without the
/// disruption, in seconds of working time. The `effects` add up to it, and can be negative.
inline const DataType& get_planted_disruptions_type() {
    static const DataType type{
        "planted_disruptions",
        1,
        "Planted disruptions with their true cost by activity",
        {{"disruptions",
          {{"id", Type::integer},
           {"kind", Type::text},
           {"activity", Type::symbol},
           {"start", Type::time},
           {"end", Type::time},
           {"excess", Type::number}}},
         {"effects", {{"activity", Type::symbol}, {"excess", Type::number}}, "disruptions"}}};
    return type;
}

}  // namespace knockon::schemas
