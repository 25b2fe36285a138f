// Converts single events to minimal traces, so that `Segmentation` serves streams as well as logs.
#pragma once

#include "event_log/event_rows.hpp"
#include "event_log/open_cases.hpp"
#include "segmentation.hpp"
#include "storage/owned_row.hpp"

namespace knockon::segmenter {

/// Without a `case_timeout`: the watermark's lag, and the minimum time for which a case is
/// retained.
inline constexpr Duration default_stream_lag = std::chrono::days{90};

class StreamTraces final {
public:
    struct Counts {
        std::int64_t evicted_cases = 0;
        std::int64_t superseded_events = 0;  ///< Late, and earlier than their case's last event.
    };

    StreamTraces(Lifecycle lifecycle, event_log::CaseEndCriteria end_criteria);

    /// Returns a trace for each event that can end a segment: the previous event, the matching
    /// start event, and the event itself. Valid until the next call, and while `events` is.
    Batch build_traces(const Batch& events);

    /// The position in the stream of the last event of `trace`.
    Time get_known_time(std::size_t trace) const { return known_times_[trace]; }

    Counts take_counts() { return std::exchange(counts_, {}); }

    /// Adjusts the counts of `Segmentation` for events that the traces repeat or omit.
    void correct_skip_counts(SkipCounts& skip_counts);

    /// The number of cases found timed out since the last call.
    std::int64_t take_timeout_count() { return cases_.take_timeout_count(); }
    void evict_timed_out() { cases_.evict_timed_out(last_event_time_); }

    void state(Archive& archive) { archive(cases_, last_event_time_); }

private:
    struct Event {
        Symbol activity;  ///< Absent if the case has no such event yet.
        Symbol lifecycle;
        Time time;
        storage::OwnedRow attributes;

        void state(Archive& archive) { archive(activity, lifecycle, time, attributes); }
    };

    struct CaseState {
        Event last_event;
        std::vector<Event> starts;  ///< Not yet completed, oldest first.
        storage::OwnedRow attributes;
        bool bridged = false;

        void state(Archive& archive) { archive(last_event, starts, attributes, bridged); }
    };

    void advance_to(Time now);
    void add_trace(Text id, CaseState& open_case);
    std::size_t add_event(const Event& event);
    std::vector<Event>::iterator find_open_start(CaseState& open_case);
    bool uses_starts() const { return mode_ == Lifecycle::waiting || mode_ == Lifecycle::service; }

    Lifecycle mode_;
    event_log::OpenCases<CaseState> cases_;
    Time last_event_time_{};
    event_log::LifecycleClassifier lifecycles_;
    Event event_;
    SkipCounts corrections_;
    Counts counts_;
    std::vector<Time> known_times_;
    Symbol start_time_name_{"start_time"};
    Symbol instance_name_{event_log::instance_column};

    BatchBuilder out_{types::log()};
    TableBuilder& events_ = out_.table("events");
    ColumnBuilder& ids_ = out_.root().column("case", Type::text);
    ColumnBuilder& activities_ = events_.column("activity", Type::symbol);
    ColumnBuilder& times_ = events_.column("time", Type::time);
    ColumnBuilder& transitions_ = events_.column("lifecycle", Type::symbol);
    ColumnBuilder& bridged_ = events_.column("bridged", Type::boolean);
};

}  // namespace knockon::segmenter
