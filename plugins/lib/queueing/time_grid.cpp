#include "queueing/time_grid.hpp"

#include <cmath>

namespace knockon::queueing {

TimeGrid::TimeGrid(const Timeline& timeline, std::size_t min_bin_count)
    : origin_{timeline.range.begin} {
    constexpr double min_width = 1e-6;
    const double max_width = std::max(min_width, timeline.range.get_length() / min_bin_count);
    width_ =
        timeline.day_length * std::exp2(std::floor(std::log2(max_width / timeline.day_length)));
    size_ = static_cast<std::size_t>(timeline.range.get_length() / width_) + 1;
}

std::vector<std::uint16_t> TimeGrid::compute_periodic_slots(const Timeline& timeline) const {
    constexpr double day = 86'400;
    constexpr double min_slot_width = 1800;
    const double day_count = (timeline.to_wall_clock(timeline.range.end) -
                              timeline.to_wall_clock(timeline.range.begin)) /
                             day;
    std::vector<std::uint16_t> slots(size_);
    if (day_count < 5 || width_ > timeline.day_length) return slots;

    const double period = day_count < 56 ? day : 7 * day;
    const double slot_width = std::max(width_, min_slot_width);
    for (auto [bin, slot] : std::views::enumerate(slots)) {
        const double time = timeline.to_wall_clock(get_begin(bin) + width_ / 2);
        slot = static_cast<std::uint16_t>((time - period * std::floor(time / period)) / slot_width);
    }
    return slots;
}

}  // namespace knockon::queueing
