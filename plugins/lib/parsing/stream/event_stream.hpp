// The logic shared by all unbounded sources: parse rows, reorder events, emit with watermarks.
#pragma once

#include <knockon/stage.hpp>

#include "event_log/known_times.hpp"
#include "parsing/stream/reorder_buffer.hpp"
#include "parsing/stream/stream_clock.hpp"
#include "parsing/stream/stream_parser.hpp"

namespace knockon::parsing {

struct StreamOptions : ReaderOptions {
    std::optional<Duration> allowed_lateness;

    void declare_lateness(OptionList& list);
};

/// The watermark trails the `StreamClock` by `allowed_lateness`. An event behind it is late.
class EventStream final {
public:
    static void ports(Ports& ports);

    /// Declares the stage unbounded. `options` outlives the stream.
    EventStream(const StreamOptions& options, Context context);

    StreamParser& get_parser() { return parser_; }

    /// Returns the maximum event time in `rows`, except for unconfirmed jumps. Times beyond `limit`
    /// do not advance the watermark.
    Time add(std::string_view rows, RowLocation& location, Time limit = Time::max());

    /// Advances the watermark to min(clock time, `limit`) - `allowed_lateness`.
    void advance_watermark(Time limit);

    /// Emits the events that the watermark has passed, and the watermark.
    void emit_ready_events();

    /// Emits all buffered events.
    void finish();

    std::uint64_t get_arrival_count() const { return arrival_count_; }
    std::uint64_t get_late_count() const { return late_count_; }
    std::uint64_t get_buffered_count() const { return reorder_buffer_.size(); }

    /// Restoring throws if an option that affects parsing differs from the checkpoint's.
    void state(Archive& archive);

private:
    enum Output { events_output, late_output };

    /// Its columns stay valid when the batch is cleared.
    struct EventWriter {
        BatchBuilder batch{types::events()};
        ColumnBuilder& cases = batch.root().column("case", Type::text);
        ColumnBuilder& activities = batch.root().column("activity", Type::symbol);
        ColumnBuilder& times = batch.root().column("time", Type::time);
        ColumnBuilder& lifecycles = batch.root().column("lifecycle", Type::symbol);

        void add(const StreamEvent& event);
    };

    Duration get_lateness() const {
        return options_.allowed_lateness.value_or(adaptive_lateness_.get_lateness());
    }
    bool uses_late_events() const;
    void add_late_event(StreamEvent& event);
    void add_stray_event(const StreamEvent& event);
    void emit_before(Time limit);
    void emit_idle_batch();
    /// Returns false for the state of 0.2.0, which has no members after the parser's.
    bool transfer_options(Archive& archive) const;

    const StreamOptions& options_;
    Context context_;
    StreamParser parser_;
    ReorderBuffer reorder_buffer_;
    std::uint64_t arrival_count_ = 0;
    std::uint64_t late_count_ = 0;
    StreamClock clock_;
    AdaptiveLateness adaptive_lateness_;
    Time watermark_ = Time::min();
    Duration max_lateness_{};
    std::chrono::steady_clock::time_point last_emit_wall_time_ = std::chrono::steady_clock::now();
    bool has_warned_of_stray_ = false;
    Symbol late_until_name_{event_log::late_until_column};
    EventWriter events_;
    EventWriter late_;
};

/// The error for a checkpoint that does not match the source's input or options.
std::runtime_error make_checkpoint_mismatch_error(std::string_view reason);

}  // namespace knockon::parsing
