#include "attribution/blocking.hpp"

#include "statistics/quantile.hpp"

namespace knockon::disruptions {
namespace {

/// A full buffer holds at least this multiple of the mean backlog.
constexpr double min_buffer_ratio = 1.3;

double compute_plateau_tolerance(double level) {
    return std::max(1.0, 0.05 * level);
}

}  // namespace

bool is_backlog_saturated(const QueueModel& queue, TimeRange times) {
    constexpr double min_level = 2;
    constexpr double min_plateau_share = 0.6;
    const auto backlog = queue.series.grid.find_bins(times).slice(queue.series.backlog);
    const double level =
        statistics::compute_quantile(std::vector<double>{std::from_range, backlog}, 0.6);
    const double tolerance = compute_plateau_tolerance(level);
    // A long wait has a level backlog too, but one that is no higher than at other times.
    if (level < std::max(min_level, min_buffer_ratio * queue.mean_backlog) ||
        queue.excess.get_mean_duration() > times.get_length() / 2 ||
        level + tolerance < queue.high_backlog ||
        std::ranges::max(backlog) > level + 2 * tolerance) {
        return false;
    }
    const auto is_on_plateau = [=](double count) { return std::abs(count - level) <= tolerance; };
    return std::ranges::count_if(backlog, is_on_plateau) >= min_plateau_share * backlog.size();
}

bool has_filled_before(const QueueModel& queue, double stop_time, TimeRange blocked) {
    const QueueSeries& series = queue.series;
    const std::size_t stop_bin = series.grid.find_bin(stop_time);
    if (stop_bin == 0 || queue.excess.get_mean_duration() > blocked.get_length() / 2) return false;
    const double level =
        series.backlog[series.grid.find_bin(blocked.begin + 0.2 * blocked.get_length())];
    const double late_level =
        series.backlog[series.grid.find_bin(blocked.begin + 0.8 * blocked.get_length())];
    return level >= std::max<double>(series.backlog[stop_bin - 1],
                                     min_buffer_ratio * queue.mean_backlog) &&
           std::abs(late_level - level) <= 3 * compute_plateau_tolerance(level);
}

std::optional<TimeRange> find_saturated_interval(const QueueModel& queue, TimeRange times) {
    // The top of an unbounded backlog is as level, but lasts for a small part of its episode.
    constexpr double min_episode_share = 0.3;
    const BinRange episode = queue.series.grid.find_bins(times);
    const double level = std::ranges::max(episode.slice(queue.series.backlog));
    const auto is_on_plateau = [&](std::size_t bin) {
        return queue.series.backlog[bin] >= level - compute_plateau_tolerance(level);
    };
    const auto bins = episode.get_bins();
    const BinRange plateau{*std::ranges::find_if(bins, is_on_plateau),
                           std::ranges::find_last_if(bins, is_on_plateau).front() + 1};
    const TimeRange interval = queue.series.grid.get_times(plateau);
    if (plateau.size() < min_episode_share * episode.size() ||
        !is_backlog_saturated(queue, interval)) {
        return std::nullopt;
    }
    return interval;
}

bool is_major_route(const ProcessModel& model, std::uint32_t activity, std::uint32_t successor) {
    constexpr double min_share = 0.15;
    const double count =
        model.compute_inflow_share(activity, successor) * model.counts[successor].wait_count;
    return activity != successor && count > 0 &&
           count >= min_share * model.counts[activity].wait_count;
}

}  // namespace knockon::disruptions
