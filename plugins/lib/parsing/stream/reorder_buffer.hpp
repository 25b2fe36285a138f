// Restores event-time order for a stream with bounded disorder.
#pragma once

#include <deque>
#include <memory>

#include "parsing/stream/stream_event.hpp"

namespace knockon::parsing {

/// Ties are ordered by case id, so that the output does not depend on how cases were interleaved.
class ReorderBuffer final {
public:
    /// `stream_time` is the sort key. Swaps `event` with a recycled one, to reuse its allocations.
    void add(StreamEvent& event, Time stream_time);

    /// Pops the first event if its stream time is before `limit`. Valid until the next `add`.
    const StreamEvent* pop_before(Time limit);

    std::size_t size() const { return in_order_.size() + heap_.size(); }

    void state(Archive& archive) { archive(in_order_, heap_); }

private:
    struct Entry {
        Time time;
        std::unique_ptr<StreamEvent> event;

        void state(Archive& archive);
    };

    struct ComesAfter {
        bool operator()(const Entry& a, const Entry& b) const;
    };

    std::deque<Entry> in_order_;
    std::vector<Entry> heap_;  ///< Events that precede `in_order_.back()`.
    std::vector<std::unique_ptr<StreamEvent>> free_events_;
};

}  // namespace knockon::parsing
