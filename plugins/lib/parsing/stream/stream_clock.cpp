#include "parsing/stream/stream_clock.hpp"

namespace knockon::parsing {

bool StreamClock::is_in_future(Time time) {
    return time >
           std::chrono::floor<Duration>(std::chrono::system_clock::now()) + std::chrono::days{1};
}

void StreamClock::add_event(Time time) {
    const std::size_t size = recent_times_.size();
    recent_times_[event_count_++ % size] = time;
    Time reached = time;
    for (std::size_t run_length = 2; run_length <= size; ++run_length) {
        reached = std::min(reached, recent_times_[(event_count_ - run_length) % size]);
        if (now_ == Time::min() || reached <= now_ + max_step) break;
    }
    now_ = std::max(now_, reached);
}

}  // namespace knockon::parsing
