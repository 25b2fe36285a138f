// Buffers traces and events in file order, and emits them grouped by case and sorted by time.
#pragma once

#include <knockon/context.hpp>
#include <knockon/types.hpp>

namespace knockon::log_readers::xes {

class TraceTable final {
public:
    explicit TraceTable(Context context) : context_{context} {}

    TableBuilder& get_traces() { return rows_.root(); }
    TableBuilder& get_events() { return events_; }
    TableBuilder& get_header() { return rows_.table("header"); }

    /// Records the `trace` and `time` of the last row of `get_events()`. Throws if the buffered
    /// rows exceed the memory budget.
    void register_event(std::size_t trace, std::int64_t time) {
        const EventPosition position{static_cast<std::uint32_t>(trace),
                                     static_cast<std::uint32_t>(positions_.size()), time};
        in_order_ = in_order_ && trace + 1 == rows_.size() &&
                    (positions_.empty() || positions_.back().precedes(position));
        positions_.push_back(position);
        if (positions_.size() % events_between_checks == 0) check_size();
    }

    bool latest_trace_has_events() const {
        return !positions_.empty() && positions_.back().trace + 1 == rows_.size();
    }

    /// Drops the last row of `get_traces()` and its events.
    void drop_trace();

    bool is_full() const { return std::max(rows_.size(), positions_.size()) >= batch_rows_; }

    /// Emits and clears all rows. No trace may get more events afterwards.
    void emit();

private:
    static constexpr std::size_t events_between_checks = 1 << 10;

    struct EventPosition {
        std::uint32_t trace;
        std::uint32_t row;
        std::int64_t time;

        bool precedes(const EventPosition& other) const {
            return std::tie(trace, time, row) < std::tie(other.trace, other.time, other.row);
        }
    };

    void check_size() const;
    void emit_sorted();

    Context context_;
    std::size_t batch_rows_ = context_.batch_rows();
    BatchBuilder rows_{types::log()};
    TableBuilder& events_ = rows_.table("events");
    std::vector<EventPosition> positions_;
    std::vector<std::uint32_t> dropped_;
    bool in_order_ = true;
};

}  // namespace knockon::log_readers::xes
