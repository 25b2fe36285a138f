// Selects the cascades and outliers to embed in the page.
#pragma once

#include <knockon/calendar.hpp>

#include "report/outlier_record.hpp"
#include "report/report_findings.hpp"

namespace knockon::visualization {

struct Period {
    Time start = Time::max();
    Time end = Time::min();

    bool empty() const { return end < start; }

    void extend(Time from, Time to) {
        start = std::min(start, from);
        end = std::max(end, to);
    }
};

/// The counts refer to the complete cascade, not to the selected nodes and outliers.
struct ReportCascade {
    CascadeKey key;
    Period period;
    SegmentGraph graph;
    std::int64_t outlier_count = 0;
    std::int64_t case_count = 0;
    std::optional<double> excess;
    /// Per node: the earliest outlier start, and the selected outliers by descending impact.
    std::vector<Time> onsets;
    std::vector<std::vector<schemas::OwnedOutlierRow>> node_outliers;

    /// The initial time range of the spectrum. It covers the earliest 90% of the outlier end times.
    Period compute_focus() const;
};

struct CascadeSelection {
    /// In priority order: round-robin over the findings, by descending impact within each.
    std::vector<ReportCascade> selected;
    /// The periods of all cascades with more than one node, selected or not.
    std::vector<Period> periods;
};

CascadeSelection select_cascades(ReportInputs& inputs, std::span<const FindingReferences> findings,
                                 const Calendar& calendar);

}  // namespace knockon::visualization
