// Writing a detector: a plain class that scores one segment event at a time.
//
//     struct Options { ... };                                     see options.hpp
//     Detector(const Options&, knockon::Columns&);                either argument may be left out
//     std::optional<knockon::Anomaly> score(const knockon::Wait&);
//     void state(knockon::Archive&);                              for checkpoints; see archive.hpp
//
// One whose `score` is const has no state to save, and needs no `state`.
//
// One that must see the whole log before it scores also has
//
//     void observe(const knockon::Wait&);
//     void observed();                     optional: the end of each pass
//     int passes() const;                  optional: how often to observe; 1 without it
//
// It becomes a stage from segments and an optional calendar to outliers.
#pragma once

#include <knockon/calendar.hpp>
#include <knockon/columns.hpp>
#include <knockon/segments.hpp>
#include <knockon/stage.hpp>

namespace knockon {

/// One case's duration in one segment.
struct Wait {
    Segment segment;
    Time start;
    Time end;
    /// In working time, where the stage has a calendar.
    Seconds length;

    Text case_id() const { return rows->cases[row]; }

    template <ColumnValue T>
    Cell<T> operator[](Column<T> column) const {
        const KnockonColumn* found = columns[column.index];
        return found != nullptr ? AnyColumn{*found}.as<T>().get(row) : std::nullopt;
    }

    const SegmentRows* rows = nullptr;
    const KnockonColumn* const* columns = nullptr;
    std::uint32_t row = 0;
};

/// The score of an outlier.
struct Anomaly {
    double score;
    /// The segment's baseline duration, from which the excess is computed.
    std::optional<Seconds> usual;
};

/// The ports of every detector, for one that is written as a stage.
inline void detector_ports(Ports& ports) {
    ports.input("segments", types::segments(), "The segments to score");
    ports.input("calendar", types::calendar(), "Counts working time only").optional().first();
    ports.output("outliers", types::outliers(), "The outliers, with their scores");
}

/// Collects rows of a batch of segments as outliers.
class OutlierWriter final {
public:
    void add(std::uint32_t row, Seconds length, const Anomaly& anomaly) {
        rows_.push_back(row);
        anomalies_.emplace_back(length, anomaly);
    }

    /// Emits the added rows, which must all belong to `segments`.
    void emit(const Context& context, const Batch& segments) {
        if (rows_.empty()) return;
        TableBuilder& table = out_.root();
        table.gather(table.add_rows(rows_.size()), segments.root(), rows_, TextIs::borrowed);
        for (std::size_t i = 0; i < anomalies_.size(); ++i) {
            const auto& [length, anomaly] = anomalies_[i];
            const auto row = TableBuilder::Row{table, i}.set("score", anomaly.score);
            if (anomaly.usual)
                row.set("usual", *anomaly.usual).set("excess", length - *anomaly.usual);
        }
        context.emit(out_);
        rows_.clear();
        anomalies_.clear();
    }

private:
    std::vector<std::uint32_t> rows_;
    std::vector<std::pair<Seconds, Anomaly>> anomalies_;
    BatchBuilder out_{types::outliers()};
};

namespace detail {

template <class T>
concept SavesState = requires(T detector, Archive& archive) { detector.state(archive); };

template <class T>
concept HasNoState = requires(const T detector, const Wait& wait) { detector.score(wait); } &&
                     !requires { &T::observe; };

template <class T>
class DetectorStage final {
public:
    struct Options : OptionsOf<T> {};

    static void ports(Ports& ports) { detector_ports(ports); }

    DetectorStage(const Options& options, Context context)
        : context_{context}, columns_{context.abi()}, detector_{construct<T>(options, columns_)} {
        need_count_ = context.needs().size();
        std::uint32_t passes = requires { &T::observe; } ? 1 : 0;
        if constexpr (requires { detector_.passes(); }) passes = detector_.passes();
        if (passes == 0) return;
        context.observe_first(passes);
        context.need_whole_input(
            "use running_burst_detector, or zscore_detector with its running baseline");
    }

    void observe(const Batch& batch) {
        if constexpr (requires { &T::observe; }) {
            for_each(batch, [&](const Wait& wait) { detector_.observe(wait); });
        }
    }

    void observed() {
        if constexpr (requires { &T::observed; }) detector_.observed();
    }

    void process(const Batch& batch) {
        if (batch.is(types::calendar())) return calendar_.add(batch);
        for_each(batch, [&](const Wait& wait) {
            const std::optional<Anomaly> anomaly = detector_.score(wait);
            if (anomaly) writer_.add(wait.row, wait.length, *anomaly);
        });
        writer_.emit(context_, batch);
    }

    template <class Self = T>
        requires SavesState<Self> || HasNoState<Self>
    void state(Archive& archive) {
        archive(calendar_);
        if constexpr (SavesState<T>) archive(detector_);
    }

private:
    template <class Function>
    void for_each(const Batch& batch, Function&& function) {
        const SegmentRows rows{batch};
        std::vector<const KnockonColumn*> columns;
        for (const KnockonNeed& need : context_.needs().first(need_count_)) {
            columns.push_back(rows.table.find(need.name, Type{need.type}));
        }
        for (const std::uint32_t row : rows.rows()) {
            const Time start = rows.starts[row];
            const Time end = rows.ends[row];
            const Duration length = calendar_.empty() ? end - start : calendar_.between(start, end);
            function(Wait{rows.segment(row), start, end, length, &rows, columns.data(), row});
        }
    }

    Context context_;
    Columns columns_;
    T detector_;
    std::size_t need_count_ = 0;
    Calendar calendar_;
    OutlierWriter writer_;
};

}  // namespace detail

template <class T>
Component detector(const char* name, const char* summary) {
    constexpr bool scores = requires(T detector, const Wait& wait) {
        { detector.score(wait) } -> std::convertible_to<std::optional<Anomaly>>;
    };
    static_assert(scores,
                  "a detector needs a public "
                  "`std::optional<knockon::Anomaly> score(const knockon::Wait& wait)`");
    constexpr bool observes = requires(T detector, const Wait& wait) { detector.observe(wait); };
    constexpr bool misses_observe = !observes && requires { &T::observe; };
    static_assert(!misses_observe, "write `void observe(const knockon::Wait&)`");
    static_assert(
        detail::SavesState<T> || !requires { &T::state; }, "write `void state(knockon::Archive&)`");
    if constexpr (scores && !misses_observe) return stage<detail::DetectorStage<T>>(name, summary);
    return {};
}

}  // namespace knockon
