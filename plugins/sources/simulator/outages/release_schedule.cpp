#include "release_schedule.hpp"

#include <algorithm>

namespace knockon::simulator::outages {
namespace {

std::size_t compute_slot_count(const OutageWindow& window, const DailyCounts& event_counts) {
    using Seconds = std::chrono::duration<double>;
    const auto first_day = std::chrono::floor<std::chrono::days>(window.start);
    const auto last_day = std::chrono::ceil<std::chrono::days>(window.end);
    const Seconds release_length =
        std::min<Length>((window.end - window.start) / 2, std::chrono::hours{12});
    const auto event_count = static_cast<double>(sum_counts(event_counts, first_day, last_day));
    return 1 + static_cast<std::size_t>(event_count * (release_length / (last_day - first_day)));
}

}  // namespace

ReleaseSchedule::ReleaseSchedule(const OutageWindow& window, const DailyCounts& event_counts)
    : start_{window.start},
      end_{window.end},
      max_slot_count_{compute_slot_count(window, event_counts)} {}

void ReleaseSchedule::add_event(Timestamp time, bool is_affected) {
    if (is_affected && contains_time(time)) completion_times_.push_back(time);
    if (time < end_) return;
    if (slots_.size() == max_slot_count_) {
        if (time >= slots_.front()) return;
        std::ranges::pop_heap(slots_);
        slots_.pop_back();
    }
    slots_.push_back(time);
    std::ranges::push_heap(slots_);
}

void ReleaseSchedule::sort_times() {
    std::ranges::sort(completion_times_);
    std::ranges::sort(slots_);
    if (slots_.empty()) slots_.push_back(end_);
}

Timestamp ReleaseSchedule::compute_release_time(Timestamp time) const {
    const std::int64_t rank =
        std::ranges::lower_bound(completion_times_, time) - completion_times_.begin();
    const std::int64_t rank_count = std::ssize(completion_times_) + 1;
    const std::int64_t position = rank * std::ssize(slots_);
    const auto index = static_cast<std::size_t>(position / rank_count);
    if (index + 1 == slots_.size()) return slots_[index];
    // Interpolation avoids ties, but a long gap can be outside the working hours.
    const auto gap = std::chrono::floor<std::chrono::seconds>(slots_[index + 1] - slots_[index]);
    if (gap > std::chrono::hours{1}) return slots_[index];
    return slots_[index] + gap * (position % rank_count) / rank_count;
}

}  // namespace knockon::simulator::outages
