#include "parsing/stream/reorder_buffer.hpp"

namespace knockon::parsing {

inline bool ReorderBuffer::ComesAfter::operator()(const Entry& a, const Entry& b) const {
    if (a.time != b.time) return a.time > b.time;
    const auto get_tie_key = [](const StreamEvent& event) {
        return std::tie(event.case_id, event.time, event.sort_key, event.arrival_index);
    };
    return get_tie_key(*a.event) > get_tie_key(*b.event);
}

void ReorderBuffer::add(StreamEvent& event, Time stream_time) {
    if (free_events_.empty()) free_events_.push_back(std::make_unique<StreamEvent>());
    std::swap(*free_events_.back(), event);
    Entry entry{stream_time, std::move(free_events_.back())};
    free_events_.pop_back();
    if (in_order_.empty() || ComesAfter{}(entry, in_order_.back())) {
        return in_order_.push_back(std::move(entry));
    }
    heap_.push_back(std::move(entry));
    std::ranges::push_heap(heap_, ComesAfter{});
}

const StreamEvent* ReorderBuffer::pop_before(Time limit) {
    if (in_order_.empty()) return nullptr;
    const bool from_heap = !heap_.empty() && ComesAfter{}(in_order_.front(), heap_.front());
    if ((from_heap ? heap_.front() : in_order_.front()).time >= limit) return nullptr;
    if (from_heap) {
        std::ranges::pop_heap(heap_, ComesAfter{});
        free_events_.push_back(std::move(heap_.back().event));
        heap_.pop_back();
    } else {
        free_events_.push_back(std::move(in_order_.front().event));
        in_order_.pop_front();
    }
    return free_events_.back().get();
}

void ReorderBuffer::Entry::state(Archive& archive) {
    if (archive.restoring()) event = std::make_unique<StreamEvent>();
    archive(time, *event);
}

}  // namespace knockon::parsing
