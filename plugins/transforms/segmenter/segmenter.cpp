#include <fmt/core.h>

#include <knockon/stage.hpp>
#include <ranges>

#include "end_time_order.hpp"
#include "event_log/known_times.hpp"
#include "segment_writer.hpp"
#include "storage/sorted_rows.hpp"
#include "stream_traces.hpp"
#include "trace_splitting.hpp"

namespace knockon::segmenter {
namespace {

class Segmenter final {
public:
    enum class Order { by_case, end_time };

    struct Options : SegmentationOptions {
        Order order = Order::by_case;
        std::optional<Duration> case_timeout;
        std::vector<std::string> end_activities;

        void declare(OptionList& list) {
            list.add("lifecycle", lifecycle, {"auto", "waiting", "service", "all"},
                     "auto: between completions; waiting: from a completion to the next start; "
                     "service: from a start to its completion; all: between all events");
            list.add("bridged", bridged, {"skip", "keep"},
                     "Whether to skip a segment that spans an event removed by a filter");
            list.add("drop_instant", drop_instant, "Skip segments of zero duration");
            list.add("order", order, {"case", "end_time"},
                     "Grouped by case, or sorted by the time of the end event; a stream requires "
                     "end_time");
            list.add("case_timeout", case_timeout,
                     "A case ends after this duration without an event")
                .above(0)
                .or_word("never");
            list.add("end_activities", end_activities,
                     "A case ends when one of these activities completes");
        }
    };

    static void ports(Ports& ports) {
        ports.input("log", types::log(), "Cases with timestamps, or single events in time order")
            .or_type(types::events());
        ports.output("segments", types::segments(), "One row for each pair of consecutive events");
        ports.output("log", types::log(),
                     "The input's cases, for stages that must see the same ones");
    }

    Segmenter(const Options& options, Context context)
        : options_{options},
          context_{context},
          segmentation_{options},
          end_criteria_{options.case_timeout.value_or(Duration::max()), options.end_activities} {
        const bool has_event_input = context.inputs()[0].type->name == types::events().name();
        if (has_event_input) {
            stream_.emplace(options.lifecycle, end_criteria_);
            check_stream_options();
        } else if (options.order == Order::end_time) {
            sorted_.emplace(context, types::segments(), context.memory_budget() / 2);
            context.need_whole_input("give it single events, as from live_reader");
        }
    }

    void plan() {
        request_attributes(context_);
        const Wanted requested_of_log = context_.wanted(log_output);
        for (const KnockonNeed& need : requested_of_log.needs()) context_.need(need);
        if (stream_ && context_.connected(log_output))
            throw OptionError{"inputs", "the output \"log\" requires cases, not single events"};
        context_.require_column("time", Type::time);
        if (stream_) context_.want_column(event_log::late_until_column, Type::time);
        if (options_.lifecycle == Lifecycle::waiting || options_.lifecycle == Lifecycle::service)
            context_.want_column(event_log::instance_column, Type::text);
    }

    void process(const Batch& batch) {
        if (stream_) return segment_traces(Traces{stream_->build_traces(batch)});
        const Traces log{batch};
        check_times(log);
        if (context_.connected(log_output)) context_.emit(batch, log_output);
        if (!options_.case_timeout && options_.end_activities.empty()) return segment_traces(log);
        BatchBuilder split_traces{types::log()};
        context_.count("cases that go on after case_timeout, taken as new",
                       split_at_case_ends(log, end_criteria_, split_traces));
        segment_traces(Traces{split_traces.view()});
    }

    void watermark(Watermark mark) {
        const bool is_bounded = (stream_ || options_.case_timeout) && mark.settled != Time::min();
        context_.emit(Watermark{mark.now, is_bounded ? mark.settled - get_lag() : Time::min()});
    }

    void finish() {
        if (sorted_) {
            while (const auto batch = sorted_->read_next_batch()) context_.emit(*batch);
        }
        if (!stream_) return;
        stream_->evict_timed_out();
        report_skip_counts();
    }

    void state(Archive& archive) {
        if (stream_) archive(*stream_);
    }

private:
    static constexpr std::size_t log_output = 1;

    void check_stream_options() const {
        if (options_.order != Order::end_time) {
            throw OptionError{"order", "single events cannot be ordered by case; add " +
                                           context_.flag("order", "end_time")};
        }
    }

    Duration get_lag() const { return options_.case_timeout.value_or(default_stream_lag); }

    void segment_traces(const Traces& log) {
        for (const std::uint32_t trace : log.rows()) {
            segmentation_.segment_trace(log, trace, segment_events_);
            if (segment_events_.size() >= context_.batch_rows()) emit_segments(log);
        }
        emit_segments(log);
        report_skip_counts();
    }

    /// Unselected events can keep a case open, but the watermark guarantees that no segment lasts
    /// longer than `case_timeout`.
    void drop_timed_out_segments(const Traces& log) {
        const auto dropped_count =
            std::erase_if(segment_events_, [&](const SegmentEvent& segment_event) {
                return end_criteria_.has_timed_out(segment_event.start,
                                                   log.times[segment_event.to_row]);
            });
        context_.count("segments skipped for outlasting case_timeout",
                       static_cast<std::int64_t>(dropped_count));
    }

    /// A segment that ends at a start event is known only when that activity completes.
    void write_known_times(const Traces& log, std::span<const SegmentEvent> segment_events) {
        ColumnBuilder& known = out_.root().column(event_log::known_column, Type::time);
        for (const auto [row, segment_event] : std::views::enumerate(segment_events)) {
            known.set(row, log.times[segment_event.to_row]);
        }
    }

    /// Marks the segments that end at a late event, or start before the emitted watermark.
    void write_stream_positions(const Traces& log, std::span<const SegmentEvent> segment_events) {
        for (const auto [row, segment_event] : std::views::enumerate(segment_events)) {
            const Time known = stream_->get_known_time(segment_event.trace);
            if (known != log.times[segment_event.to_row]) {
                out_.root().column(event_log::known_column, Type::time).set(row, known);
            }
            if (const Time min_start = known - get_lag(); segment_event.start < min_start) {
                out_.root().column(event_log::lagged_start_column, Type::time).set(row, min_start);
            }
        }
    }

    static void check_times(const Traces& log) {
        const KnockonColumn* times = log.events.find("time", Type::time);
        if (times != nullptr && times->valid == nullptr) return;
        for (const std::uint32_t trace : log.rows()) {
            for (const std::uint32_t row : log.events_of(trace)) {
                if (log.times.has(row)) continue;
                throw std::runtime_error{fmt::format(
                    "segments need a timestamp on every event, and case \"{}\" has one without; if "
                    "the log has a column of times, name it with --timestamp",
                    log.cases[trace].view())};
            }
        }
    }

    void emit_segments(const Traces& log) {
        if (options_.case_timeout) drop_timed_out_segments(log);
        // Chunks of `batch_rows` fit the CPU cache at any trace length.
        for (std::span<const SegmentEvent> remaining = segment_events_; !remaining.empty();) {
            const auto chunk = remaining.first(std::min(remaining.size(), context_.batch_rows()));
            write_segments(log, chunk, segmentation_, context_.wanted(), out_.root());
            if (options_.order == Order::end_time && options_.lifecycle == Lifecycle::waiting) {
                write_known_times(log, chunk);
            }
            if (stream_) write_stream_positions(log, chunk);
            if (sorted_) {
                sorted_->add(out_.view());
                out_.clear();
            } else {
                context_.emit(out_);
            }
            remaining = remaining.subspan(chunk.size());
        }
        segment_events_.clear();
    }

    void report_skip_counts() {
        SkipCounts skip_counts = segmentation_.take_skip_counts();
        if (stream_) stream_->correct_skip_counts(skip_counts);
        const auto report_count = [&](std::int64_t amount, std::string_view counter_name) {
            if (amount > 0) context_.count(counter_name, amount);
        };
        if (stream_) {
            const StreamTraces::Counts counts = stream_->take_counts();
            report_count(stream_->take_timeout_count(), "cases forgotten after case_timeout");
            report_count(counts.evicted_cases, "idle cases evicted to bound memory");
            report_count(counts.superseded_events,
                         "late events skipped for arriving after a later event of their case");
        }
        report_count(skip_counts.unselected_events, "events skipped for their lifecycle value");
        report_count(skip_counts.bridged, "segments skipped for spanning a removed event");
        report_count(skip_counts.placeholder, "segments skipped for a placeholder date");
        report_count(skip_counts.instant, "segments skipped for taking no time");
        report_count(skip_counts.overlapping, "segments skipped for ending before they start");
        report_count(skip_counts.without_start, options_.lifecycle == Lifecycle::service
                                                    ? "activities skipped for having no start"
                                                    : "activities with no start, taken as instant");
    }

    const Options& options_;
    Context context_;
    Segmentation segmentation_;
    event_log::CaseEndCriteria end_criteria_;
    std::optional<StreamTraces> stream_;
    std::optional<storage::SortedRows<EndTimeOrder>> sorted_;
    std::vector<SegmentEvent> segment_events_;
    BatchBuilder out_{types::segments()};
};

}  // namespace

Component make_segmenter() {
    return stage<Segmenter>("segmenter",
                            "Splits cases into the segments between consecutive events");
}

}  // namespace knockon::segmenter
