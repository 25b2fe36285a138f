#include <fmt/core.h>

#include <boost/container/flat_map.hpp>
#include <knockon/stage.hpp>

#include "auto_threshold.hpp"
#include "cascade/outlier_sorter.hpp"
#include "cascade/reorder_buffer.hpp"
#include "sorted_cascade_output.hpp"
#include "time/working_time.hpp"

namespace knockon::builders {
namespace {

statistics::OutlierTimeSeries collect_outlier_times(cascade::OutlierSorter& sorter,
                                                    const time::WorkingTime& working_time) {
    PerSegment<std::vector<std::pair<Time, double>>> by_segment;
    sorter.for_each_added([&](const Batch& batch) {
        const cascade::OutlierRows rows{batch};
        for (const std::uint32_t row : batch.root().rows()) {
            const KnockonOutlier values = rows.get_outlier(row);
            const Outlier outlier{&values};
            by_segment[outlier.segment()].emplace_back(outlier.start(), outlier.score());
        }
    });
    std::map by_name(std::move_iterator{by_segment.begin()}, std::move_iterator{by_segment.end()});

    statistics::OutlierTimeSeries times;
    for (auto& [segment, members] : by_name) {
        std::ranges::sort(members);
        auto& segment_times = times.emplace_back();
        segment_times.from = segment.from.id();
        segment_times.to = segment.to.id();
        for (const auto& [start, score] : members) {
            segment_times.starts.push_back(working_time.to_working_time(start));
            segment_times.scores.push_back(score);
        }
    }
    return times;
}

/// Orders outliers by event time and adds them to one `OpenCascades`. A bounded input is a stream
/// whose only watermark is its end; it differs in the ordering step, an external sort in place of a
/// reorder buffer, and in that its cascades are sorted by id before they are emitted.
class CascadeBuilder final {
public:
    struct Options {
        std::optional<Duration> activity_threshold = std::chrono::days{7};
        Rule rule{"shared_activity"};
        cascade::OnMultiple on_multiple = cascade::OnMultiple::latest;
        cascade::CascadeLimits limits = cascade::default_stream_limits;

        void declare(OptionList& list) {
            list.add("activity_threshold", activity_threshold,
                     "How long a node stays active after its heat; in working time with a calendar")
                .above(0)
                .or_word("auto");
            list.add("rule", rule, "Decides which outliers are related");
            list.add("on_multiple", on_multiple, {"latest", "merge"},
                     "An outlier related to several cascades joins the latest, or merges them");
            list.add("max_outliers", limits.max_outliers,
                     "On a stream, a cascade closes when it has this many outliers")
                .at_least(1);
            list.add("max_duration", limits.max_duration,
                     "On a stream, a cascade closes when it has been open for this duration")
                .above(0);
        }
    };

    enum Output { cascades_output, standalone_output, activity_output };

    static void ports(Ports& ports) {
        ports.input("outliers", types::outliers(), "In any order");
        ports.input("calendar", types::calendar(), "Measures activity_threshold in working time")
            .optional();
        ports.output("cascades", types::cascades(),
                     "Cascades with several nodes, in order of start; on a stream, as they close");
        ports.output("standalone", types::cascades(), "Cascades with one node");
        ports.output("activity", types::table(),
                     "The number of `active` cascades from each `time`");
    }

    CascadeBuilder(const Options& options, Context context) : options_{options}, context_{context} {
        if (!options.activity_threshold) {
            context.need_whole_input(R"(give activity_threshold a length, such as "7d")");
            return;
        }
        is_unbounded_ = context.is_live();
        create_cascades(*options.activity_threshold);
    }

    void process(const Batch& batch) {
        if (batch.is(types::calendar())) {
            return is_unbounded_ ? stream_calendar_.add(batch) : working_time_.add(batch);
        }
        return is_unbounded_ ? reorder_buffer_.add(batch, *cascades_) : sorter_.add(batch);
    }

    void watermark(Watermark mark) {
        if (!is_unbounded_ || mark.settled <= settled_) return;
        add_buffered_outliers(mark.settled);
        settled_ = mark.settled;
        const Time time = get_calendar().clock(settled_);
        cascades_->advance_to(time);

        // The count at `time` itself may still change.
        const auto final_end = active_counts_.lower_bound(time);
        if (final_end != active_counts_.begin()) emit_active_counts(final_end);
        emit_watermark(time, cascades_->find_min_start());
    }

    void finish() {
        if (!cascades_) create_cascades(estimate_threshold());
        settled_ = Time::max();
        if (!is_unbounded_) add_sorted_outliers();
        add_buffered_outliers(Time::max());
        cascades_->advance_to(Time::max());

        if (!is_unbounded_) {
            BatchBuilder header = make_header_batch();
            for (SortedCascadeOutput& output : sorted_outputs_) output.emit_all(header.view());
        }
        emit_active_counts(active_counts_.end());
    }

    void state(Archive& archive) {
        if (!is_unbounded_) return archive(working_time_, sorter_);
        archive(stream_calendar_);
        reorder_buffer_.transfer_arrival_count(archive);
        archive(active_counts_, settled_);
        reorder_buffer_.transfer_outliers(archive);
        cascades_->transfer_state(archive, store_);
        reorder_buffer_.transfer_lagged_starts(archive);
    }

private:
    /// The number of active cascades from each working time on.
    using ActiveCounts = boost::container::flat_map<Time, std::int64_t>;

    const Calendar& get_calendar() const {
        return is_unbounded_ ? stream_calendar_ : working_time_.get_calendar();
    }

    Duration estimate_threshold() {
        const ThresholdEstimate estimate = estimate_activity_threshold(
            collect_outlier_times(sorter_, working_time_), working_time_.get_week_length());
        context_.note(fmt::format(
            "activity threshold: {}, {}", working_time_.format_duration(estimate.threshold),
            estimate.from_links ? "which bridges the lags at which links most exceed chance"
                                : "since no segment follows another more than by chance"));
        return estimate.threshold;
    }

    void create_cascades(Duration threshold) {
        threshold_ = threshold;
        cascades_.emplace(
            cascade::OpenCascades::Options{
                .rule = options_.rule,
                .activity_threshold = threshold,
                .on_multiple = options_.on_multiple,
                .is_resumable = is_unbounded_,
                .limits = is_unbounded_ ? options_.limits : cascade::CascadeLimits{}},
            std::bind_front(&CascadeBuilder::handle_close, this),
            [this](Time time, std::int64_t count) { active_counts_[time] = count; });
    }

    void add_outlier(const cascade::InputOutlier& input) {
        cascades_->add_outlier(input, get_calendar().clock(input.lagged_start));
    }

    void add_sorted_outliers() {
        while (!sorter_.is_exhausted()) {
            for (SortedCascadeOutput& output : sorted_outputs_) output.spill_cascades();
            for (const auto& outlier : sorter_.load_next_chunk(cascades_->prepare_compaction())) {
                add_outlier({.outlier = &outlier, .lagged_start = Outlier{&outlier}.start()});
            }
        }
    }

    /// Adds those that start before `end`.
    void add_buffered_outliers(Time end) {
        while (reorder_buffer_.get_next_time() < end) add_outlier(reorder_buffer_.pop_next());
    }

    void handle_close(cascade::ClosedCascade closed, Time close_time) {
        const Output output = closed.is_standalone() ? standalone_output : cascades_output;
        if (!is_unbounded_) return sorted_outputs_[output].add(std::move(closed));

        if (closed.has_reached_limit) context_.count("cascades closed at a size or duration limit");

        // The watermark gives later stages the close time, so that they can count periods in event
        // time at any batch size.
        if (settled_ != Time::max()) {
            const Time start = Outlier{closed.members.front()}.start();
            emit_watermark(close_time, std::min(start, cascades_->find_min_start()));
        }
        // Which empty columns the store has depends on batch boundaries and on compactions.
        BatchBuilder out = make_header_batch();
        closed.write_to(store_, out, cascade::EmptyColumns::omit);
        context_.emit(out, output);
    }

    BatchBuilder make_header_batch() const {
        BatchBuilder batch{types::cascades()};
        batch.table("header").add_row().set("activity_threshold", threshold_);
        return batch;
    }

    /// `time` is a working time. `min_start` is that of the outliers in cascades not yet emitted.
    void emit_watermark(Time time, Time min_start) const {
        context_.emit(Watermark{get_calendar().when(time), std::min(settled_, min_start)});
    }

    /// Emits and erases the entries before `end`.
    void emit_active_counts(const ActiveCounts::iterator& end) {
        BatchBuilder out{types::table()};
        out.table("header").add_row().set("title", "Active cascades");
        for (const auto& [time, count] : std::ranges::subrange{active_counts_.begin(), end}) {
            out.root().add_row().set("time", get_calendar().when(time)).set("active", count);
            context_.emit_if_full(out, activity_output);
        }
        context_.emit(out, activity_output);
        active_counts_.erase(active_counts_.begin(), end);
    }

    const Options& options_;
    Context context_;
    bool is_unbounded_ = false;
    Duration threshold_{};
    cascade::OutlierStore store_{context_.needs()};
    std::optional<cascade::OpenCascades> cascades_;  // Empty until the threshold is known.
    ActiveCounts active_counts_;

    // For a bounded input.
    time::WorkingTime working_time_;
    cascade::OutlierSorter sorter_{context_, store_};
    std::array<SortedCascadeOutput, 2> sorted_outputs_{
        {{context_, cascades_output, store_}, {context_, standalone_output, store_}}};

    // For an unbounded input.
    Calendar stream_calendar_;
    cascade::ReorderBuffer reorder_buffer_{store_, cascade::ReorderBuffer::Order::start_time};
    Time settled_ = Time::min();  // No later outlier starts before it.
};

}  // namespace

Component make_cascade_builder() {
    return stage<CascadeBuilder>("cascade_builder",
                                 "Links outliers into cascades, as PErrCas does");
}

}  // namespace knockon::builders
