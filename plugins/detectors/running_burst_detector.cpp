#include <knockon/detector.hpp>
#include <set>

#include "burst_options.hpp"
#include "event_log/known_times.hpp"
#include "statistics/running_baseline.hpp"
#include "storage/owned_row.hpp"
#include "storage/state_extension.hpp"
#include "time/week_clock.hpp"

namespace knockon::detectors {
namespace {

/// The burst test in one pass, over entries sorted by end time. Slow entries are buffered until
/// their run is significant; each outlier's `known` column is that time.
class RunningBurstDetector final {
public:
    struct Options : BurstOptions, statistics::BaselineOptions {
        Duration span = std::chrono::days{7};

        void declare(OptionList& list) {
            declare_false_alarms(list,
                                 "The maximum expected number of false bursts per segment and "
                                 "year");
            list.add("span", span,
                     "The maximum time between the ends of consecutive slow entries in a burst")
                .above(0);
            statistics::BaselineOptions::declare(list);
        }
    };

    static void ports(Ports& ports) {
        detector_ports(ports);
        ports
            .input("history", types::segments(),
                   "Earlier segments, by end time, that initialize the baselines and working hours")
            .optional()
            .first();
    }

    RunningBurstDetector(const Options& options, Context context)
        : options_{options}, context_{context} {
        context.provide_column(event_log::known_column);
    }

    void process(const Batch& batch) {
        if (batch.is(types::calendar())) return calendar_.add(batch);
        constexpr std::uint32_t history_port = 2;
        if (context_.inputs()[batch.input()].port == history_port) return add_history(batch);
        if (is_in_history_) end_history();
        const SegmentRows rows{batch};
        const auto known = event_log::get_known_times(rows.table);
        columns_ = storage::get_named_columns(
            rows.table, [](std::string_view name) { return name != event_log::known_column; });
        for (const std::uint32_t row : rows.rows()) {
            check_order(known[row]);
            process_row(rows, row);
        }
        context_.emit(out_);
    }

    void watermark(Watermark mark) {
        std::erase_if(buffering_segments_, [&](std::uint32_t index) {
            const SegmentState& segment = segments_.at(index).second;
            if (segment.buffered.empty() || has_run_expired(segment, mark.now)) return true;
            mark.settled = std::min(mark.settled, segment.earliest_start);
            return false;
        });
        context_.emit(mark);
    }

    void state(Archive& archive) {
        if (is_in_history_) end_history();
        archive(calendar_, week_clock_, now_, segments_, buffering_segments_);
        if (!storage::transfer_extension_marker(archive)) return;
        week_clock_.transfer_pauses(archive);
        for (auto& entry : segments_) archive(entry.second.correlation);
    }

private:
    /// A run begins with a slow entry and lasts while the CUSUM statistic is positive.
    struct SegmentState {
        statistics::RunningBaseline baseline;
        std::optional<statistics::BurstTest> run;
        std::size_t run_length = 0;
        Time last_slow_time;
        std::vector<storage::OwnedRow> buffered;
        Time buffered_since;
        Time earliest_start;
        /// Of being above the median, outside bursts. Saved at the end of the stage's state.
        statistics::SerialCorrelation correlation;

        void state(Archive& archive) {
            archive(baseline, run_length, last_slow_time, buffered, buffered_since, earliest_start);
            statistics::transfer_bytes(archive, run);
        }
    };

    void add_history(const Batch& batch) {
        is_in_history_ = true;
        const SegmentRows rows{batch};
        const auto known = event_log::get_known_times(rows.table);
        for (const std::uint32_t row : rows.rows()) {
            check_order(known[row]);
            process_row(rows, row);
        }
    }

    void end_history() {
        is_in_history_ = false;
        now_ = Time::min();
        for (auto& entry : segments_) end_run(entry.second);
    }

    void check_order(Time known) {
        if (known >= std::exchange(now_, known)) return;
        throw OptionError{
            "type",
            "running_burst_detector requires segments sorted by end time; set order = \"end_time\" "
            "on the segmenter, or use burst_detector on a complete log"};
    }

    double measure_duration(Time start, Time end) const {
        return calendar_.empty() ? week_clock_.compute_working_seconds(start, end)
                                 : Seconds{calendar_.between(start, end)}.count();
    }

    bool has_run_expired(const SegmentState& segment, Time now) const {
        const Time since =
            segment.buffered.empty() ? segment.last_slow_time : segment.buffered_since;
        return now - since > options_.span;
    }

    void process_row(const SegmentRows& rows, std::uint32_t row) {
        if (calendar_.empty()) week_clock_.add_event(now_);
        const std::uint32_t index = segments_.index_of(rows.segment(row));
        SegmentState& segment = segments_.at(index).second;
        if (segment.run && has_run_expired(segment, now_)) end_run(segment);
        refresh_scale(segment);
        segment.baseline.add(rows.starts[row], rows.ends[row], now_, options_);
        const auto& scale = segment.baseline.get_scale();
        if (!scale) return;

        const double seconds = measure_duration(rows.starts[row], rows.ends[row]);
        const bool is_slow = scale->is_slow(seconds);
        if (!segment.run || !segment.run->get_current_burst()) {
            segment.correlation.add(seconds > scale->get_median());
        }
        if (!segment.run && !is_slow) return;
        if (!segment.run) {
            segment.run.emplace(segment.baseline.estimate_annual_count(), options_.false_alarms);
        }
        const double score = scale->score_duration(seconds);
        // Consecutive durations in a queue are correlated, so each is only part of an observation.
        segment.run->add(score * segment.correlation.compute_effective_share());
        if (segment.run->get_run_start() == ++segment.run_length) return end_run(segment);
        if (!is_slow) return;
        segment.last_slow_time = now_;
        if (is_in_history_) return;

        buffer_row(segment, rows, row, seconds, score);
        buffering_segments_.insert(index);
        // A trailing slow entry belongs to the burst only if it raises the statistic's maximum.
        const std::optional<statistics::Burst> burst = segment.run->get_current_burst();
        if (burst && burst->last + 1 == segment.run_length) emit_buffered(segment);
    }

    /// Defers refitting during a run, so that a jam does not raise its own threshold, until the
    /// entire sample has been replaced.
    void refresh_scale(SegmentState& segment) const {
        statistics::RunningBaseline& baseline = segment.baseline;
        const std::uint32_t revision = week_clock_.get_revision();
        if (!baseline.is_stale(revision)) return;
        if (segment.run && !baseline.is_fully_replaced() && baseline.has_clock_revision(revision)) {
            return;
        }
        baseline.refit_scale(options_, revision,
                             [&](Time start, Time end) { return measure_duration(start, end); });
    }

    void buffer_row(SegmentState& segment, const SegmentRows& rows, std::uint32_t row,
                    double seconds, double score) const {
        if (segment.buffered.empty()) {
            segment.buffered_since = now_;
            segment.earliest_start = Time::max();
        }
        segment.earliest_start =
            std::min(segment.earliest_start, event_log::get_lagged_starts(rows.table)[row]);
        const double median = segment.baseline.get_scale()->get_median();
        storage::OwnedRow& buffered = segment.buffered.emplace_back();
        buffered.add_missing_values(columns_, row);
        buffered.add(score_name_, 0, score);
        buffered.add(usual_name_, 0, median);
        buffered.add(excess_name_, 0, seconds - median);
    }

    void emit_buffered(SegmentState& segment) {
        for (const storage::OwnedRow& buffered : segment.buffered) {
            buffered.write_to(out_.root(),
                              out_.root().add_row().set(event_log::known_column, now_).index());
        }
        segment.buffered.clear();
    }

    static void end_run(SegmentState& segment) {
        segment.run.reset();
        segment.run_length = 0;
        segment.buffered.clear();
    }

    const Options& options_;
    Context context_;
    Calendar calendar_;
    time::WeekClock week_clock_;
    Time now_ = Time::min();
    bool is_in_history_ = false;
    PerSegment<SegmentState> segments_;
    /// A superset of the indices of the segments with buffered rows.
    std::set<std::uint32_t> buffering_segments_;

    std::vector<storage::NamedColumn> columns_;
    Symbol score_name_{"score"};
    Symbol usual_name_{"usual"};
    Symbol excess_name_{"excess"};
    BatchBuilder out_{types::outliers()};
};

}  // namespace

Component make_running_burst_detector() {
    return stage<RunningBurstDetector>(
        "running_burst_detector", "Flags bursts of long durations in a single pass, for streams");
}

}  // namespace knockon::detectors
