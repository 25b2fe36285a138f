// The segment occurrences that the page draws as the background of the outliers.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <map>

#include "report/cascade_selection.hpp"

namespace knockon::visualization {

/// For a small log, contains all occurrences. For a large log, contains a sample from the period of
/// each high-priority cascade, and the complete traces of the cases with the highest impact.
class SegmentSample final {
public:
    SegmentSample(std::int64_t segment_count, std::span<const ReportCascade> cascades);

    void add(const SegmentRows& occurrences);

    /// Writes the members "occurrences" and "occurrences_complete".
    void write(JsonWriter& json, NameDictionary& dictionary) const;

    /// Writes the member "sample" of a cascade's node, if that node has a window.
    void write_sample(JsonWriter& json, std::size_t cascade, std::size_t node) const;

private:
    struct Occurrence {
        Segment segment;
        Time start;
        Time end;
    };

    /// Retains the occurrences with the lowest case hashes, so adjacent nodes sample the same
    /// cases.
    struct Window {
        Period period;
        std::int64_t total = 0;
        std::vector<std::tuple<std::size_t, Time, Time>> heap;
    };

    /// Sorted by `start` per segment. `max_end` is the maximum end of this and all earlier entries.
    struct WindowEntry {
        Time start;
        Time max_end;
        Window* window;
    };

    struct CaseTrace {
        std::string case_id;
        std::vector<Occurrence> occurrences;
    };

    void create_windows(std::span<const ReportCascade> cascades);
    void select_cases(std::span<const ReportCascade> cascades);
    CaseTrace* find_or_add_trace(std::string_view case_id);
    void sample_occurrence(const Occurrence& occurrence, std::size_t hash);

    bool is_complete_;
    std::map<std::pair<std::size_t, std::size_t>, Window> windows_;
    std::size_t window_size_ = 0;
    PerSegment<std::vector<WindowEntry>> window_index_;
    std::deque<CaseTrace> traces_;
    boost::unordered_flat_map<std::string_view, CaseTrace*> trace_index_;
};

}  // namespace knockon::visualization
