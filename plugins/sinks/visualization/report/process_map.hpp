// The directly-follows graph of the log, on which the page marks the findings.
#pragma once

#include "report/cascade_selection.hpp"

namespace knockon::visualization {

class ProcessMap final {
public:
    void add_segments(const SegmentRows& segments);
    void add_outliers(Segment segment, std::int64_t count);

    /// From the earliest segment start to the latest segment end.
    Period get_period() const { return period_; }

    /// Writes the member "map": the findings' segments and the most frequent other segments.
    void write(JsonWriter& json, NameDictionary& dictionary,
               std::span<const FindingReferences> findings) const;

private:
    struct SegmentCounter {
        std::int64_t occurrence_count = 0;
        std::int64_t outlier_count = 0;
        double total_seconds = 0;
    };

    struct Activity {
        Symbol name;
        std::int64_t incoming_count = 0;
        std::int64_t outgoing_count = 0;

        std::int64_t get_event_count() const { return std::max(incoming_count, outgoing_count); }
    };

    std::vector<Activity> collect_activities() const;
    std::vector<Segment> select_segments(std::span<const Activity> activities,
                                         std::span<const FindingReferences> findings) const;

    PerSegment<SegmentCounter> counters_;
    Period period_;
};

}  // namespace knockon::visualization
