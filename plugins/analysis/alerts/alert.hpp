#pragma once

#include <knockon/archive.hpp>
#include <knockon/segments.hpp>

namespace knockon::alerts {

/// `kind` is open, grow or close for a provisional cascade, which has its id in `incident`, its
/// `outliers` so far and its `nodes`; or overdue for a `case` with no event since `activity`;
/// outage, slowdown, demand_surge or recovery for an `activity`; or silence for the stream.
/// `id` depends only on the events. `time` is the event time at which the alert was decided.
const DataType& get_alerts_type();

struct Alert {
    enum class Kind {
        close,
        open,
        grow,
        overdue,
        outage,
        slowdown,
        demand_surge,
        recovery,
        silence
    };

    Kind kind = Kind::open;
    Time time;
    std::string text;
    Time start;
    std::string case_id;  ///< For a cascade, the case of its first outlier.

    std::int64_t cascade_id = 0;
    std::vector<std::pair<Segment, std::int64_t>> nodes;

    Symbol activity;
    std::int64_t overdue_this_week = 0;

    bool is_about_cascade() const { return kind < Kind::overdue; }
    std::int64_t count_outliers() const;
    void write_to(BatchBuilder& out) const;
    void state(Archive& archive);
};

}  // namespace knockon::alerts
