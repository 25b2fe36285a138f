#include "stalled_activities.hpp"

#include <fmt/core.h>

#include <cmath>

#include "queueing/rate_scan.hpp"
#include "text/number_text.hpp"
#include "time/floor_divide.hpp"

namespace knockon::alerts {
namespace {

constexpr std::uint32_t no_queue = UINT32_MAX;

constexpr std::size_t min_bin_event_count = 8;
constexpr Duration min_bin_duration = std::chrono::minutes{5};
constexpr std::size_t max_bin_count = 4096;

/// The weekly profile needs one observation of each hour.
constexpr Duration stall_warmup = std::chrono::days{8};
constexpr double max_warmup_peak = 15;
constexpr double min_departure_count = 50;

/// The CUSUM's alternative hypothesis: the departure rate over the expected rate.
constexpr double stalled_rate_ratio = 0.25;
constexpr double min_cusum_threshold = 10;
constexpr double min_stall_z_score = 4.5;

}  // namespace

std::uint32_t StalledActivities::find_or_add_queue(Symbol activity) {
    if (activity.id() >= queue_indices_.size()) queue_indices_.resize(activity.id() + 1, no_queue);
    std::uint32_t& index = queue_indices_[activity.id()];
    if (index == no_queue) {
        index = queues_.size();
        queues_.emplace_back().activity = activity;
    }
    return index;
}

void StalledActivities::add_completion(Symbol activity, Time now, Symbol predecessor,
                                       double wait_seconds) {
    if (!bin_start_) bin_start_ = last_decay_time_ = now;
    const std::uint32_t index = find_or_add_queue(activity);
    ++queues_[index].bin.completions;
    if (predecessor) {
        Queue& origin = queues_[find_or_add_queue(predecessor)];
        ++origin.bin.continuations;
        auto route = std::ranges::find(origin.routes, index, &Route::target);
        if (route == origin.routes.end()) {
            route = origin.routes.insert(route, {index});
            ++route_count_;
        }
        route->count += 1;

        // Clipped, so that the waits during a stall do not dominate the mean.
        constexpr double max_wait_ratio = 5;
        Queue& queue = queues_[index];
        if (queue.departure_count >= min_departure_count) {
            const double mean = queue.wait_seconds / queue.departure_count;
            wait_seconds = std::min(wait_seconds, max_wait_ratio * mean + 1);
        }
        queue.wait_seconds += wait_seconds;
        queue.departure_count += 1;
        ++queue.bin.departures;
    }
    // The size grows with the model's, so that the cost per event is constant.
    if (++bin_event_count_ >= std::max(min_bin_event_count, (queues_.size() + route_count_) / 4) &&
        now - *bin_start_ >= min_bin_duration) {
        close_bin(now);
    }
}

void StalledActivities::close_bin(Time now) {
    const double seconds = clock_.compute_working_seconds(*bin_start_, now);
    age_ += now - *bin_start_;
    working_seconds_ += seconds;
    event_count_ += static_cast<double>(bin_event_count_);
    for (Queue& queue : queues_) {
        queue.completion_count += queue.bin.completions;
        distribute_completions(queue);
    }
    for (Queue& queue : queues_) {
        update_run(queue, compute_expected_departures(queue, now), seconds, now);
        queue.bin = {};
    }
    bin_start_ = now;
    bin_event_count_ = 0;
    if (now - last_decay_time_ >= std::chrono::days{1}) decay_baselines(now);
}

void StalledActivities::distribute_completions(const Queue& origin) {
    if (origin.bin.completions + origin.bin.continuations == 0) return;
    const double continued_count = std::ranges::fold_left(
        origin.routes | std::views::transform(&Route::count), 0.0, std::plus{});
    const double total_count = std::max(origin.completion_count, continued_count);
    const double growth =
        origin.bin.completions * continued_count / total_count - origin.bin.continuations;
    for (const Route& route : origin.routes) {
        constexpr double min_route_share = 0.05;
        BinCounts& target = queues_[route.target].bin;
        target.inflow += origin.bin.completions * route.count / total_count;
        if (route.count >= min_route_share * continued_count) target.backlog_growth += growth;
    }
}

double StalledActivities::compute_expected_departures(Queue& queue, Time now) const {
    queue.modeled_backlog += queue.bin.inflow;
    if (queue.departure_count <= 0) return 0;
    const double events_per_wait =
        queue.wait_seconds / queue.departure_count * event_count_ / std::max(working_seconds_, 1.0);
    const auto bin_size = static_cast<double>(bin_event_count_);
    const double expected = queue.modeled_backlog * bin_size / (bin_size + events_per_wait);
    queue.modeled_backlog -= expected;

    constexpr double prior_count = 3;
    constexpr double max_profile_factor = 1.25;
    const std::int64_t hour = floor<std::chrono::hours>(now).time_since_epoch().count();
    auto& [observed_sum, expected_sum] =
        queue.profile[time::floor_divide(hour, std::ssize(queue.profile)).remainder];
    const double factor = (observed_sum + prior_count) / (expected_sum + prior_count);
    if (!queue.run.is_reported) {
        observed_sum += static_cast<float>(queue.bin.departures);
        expected_sum += static_cast<float>(expected);
    }
    return expected * std::min(factor, max_profile_factor);
}

/// Exceeds the activity's ordinary peaks, such as those between the runs of a batch.
double StalledActivities::compute_threshold(const Queue& queue) {
    return std::max(min_cusum_threshold, 1.5 * queue.baseline_peak);
}

void StalledActivities::update_run(Queue& queue, double expected, double seconds, Time now) {
    Run& run = queue.run;
    const std::uint32_t observed = queue.bin.departures;
    if (!run.is_reported) {
        queue.observed.push_back(observed);
        queue.expected.push_back(expected);
    }
    if (queue.observed.size() > max_bin_count) {
        queue.observed.erase(queue.observed.begin(), queue.observed.end() - max_bin_count / 2);
        queue.expected.erase(queue.expected.begin(), queue.expected.end() - max_bin_count / 2);
    }

    run.statistic += observed * std::log(stalled_rate_ratio) + expected * (1 - stalled_rate_ratio);
    if (run.statistic <= 0) {
        if (run.is_reported) {
            alerts_.push_back(
                {.kind = Alert::Kind::recovery,
                 .time = now,
                 .text = fmt::format("{} has recovered after {}", queue.activity.text(),
                                     text::format_duration(now - run.start)),
                 .start = run.start,
                 .activity = queue.activity});
        }
        // A reported run raises the threshold by a bounded factor.
        const double max_peak = run.is_reported        ? compute_threshold(queue)
                                : age_ >= stall_warmup ? run.peak
                                                       : max_warmup_peak;
        queue.baseline_peak = std::max(queue.baseline_peak, std::min(run.peak, max_peak));
        run = {};
        return;
    }
    if (run.is_reported) {
        run.statistic = std::min(run.statistic, compute_threshold(queue));
        return;
    }
    if (run.bin_count++ == 0) run.start = *bin_start_;
    run.peak = std::max(run.peak, run.statistic);
    run.seconds += seconds;
    run.backlog_growth += queue.bin.backlog_growth;
    run.expected_since_departure = observed > 0 ? 0 : run.expected_since_departure + expected;

    constexpr double retest_ratio = 1.1;
    if (run.statistic >= std::max(compute_threshold(queue), retest_ratio * run.tested_statistic) &&
        age_ >= stall_warmup && queue.departure_count >= min_departure_count) {
        run.tested_statistic = run.statistic;
        test_run(queue, now);
    }
}

void StalledActivities::test_run(Queue& queue, Time now) {
    using queueing::RateScan;
    Run& run = queue.run;
    const std::size_t size = queue.observed.size();
    const queueing::BinRange bins{size - std::min(size, run.bin_count), size};
    queueing::BinMask excluded(size);
    std::ranges::fill(bins.slice(excluded), 1);
    const RateScan scan{queue.observed, queue.expected, excluded, RateScan::Direction::drop,
                        RateScan::Calibration::tails};
    const queueing::RateAnomaly drop = scan.evaluate_interval(bins);
    // Cases that take another route lower the departures too, but leave no backlog.
    if (drop.z_score < min_stall_z_score ||
        run.backlog_growth < (drop.expected - drop.observed) / 2) {
        return;
    }

    const bool is_stopped = run.expected_since_departure >= drop.expected / 2;
    const bool has_usual_rate =
        drop.observed * working_seconds_ >= 0.9 * queue.departure_count * run.seconds;
    const auto [kind, status] =
        is_stopped       ? std::pair{Alert::Kind::outage, "has stopped"}
        : has_usual_rate ? std::pair{Alert::Kind::demand_surge, "is overloaded by a demand surge"}
                         : std::pair{Alert::Kind::slowdown, "has slowed down"};
    alerts_.push_back(
        {.kind = kind,
         .time = now,
         .text = fmt::format("{} {}: {} in {}, where {} were expected", queue.activity.text(),
                             status, text::format_count(std::llround(drop.observed), "completion"),
                             text::format_duration(now - run.start),
                             text::format_integer(std::llround(drop.expected))),
         .start = run.start,
         .activity = queue.activity});
    run.is_reported = true;
    queue.observed.resize(bins.begin);
    queue.expected.resize(bins.begin);
}

void StalledActivities::decay_baselines(Time now) {
    // Bounded, so that the counts stay positive over any gap.
    constexpr double max_half_life_count = 1;
    const Seconds elapsed = now - std::exchange(last_decay_time_, now);
    const double factor = std::exp2(-std::min(elapsed / half_life_, max_half_life_count));
    event_count_ *= factor;
    working_seconds_ *= factor;
    for (Queue& queue : queues_) {
        queue.completion_count *= factor;
        queue.departure_count *= factor;
        queue.wait_seconds *= factor;
        queue.baseline_peak *= std::sqrt(std::sqrt(factor));
        for (Route& route : queue.routes) route.count *= factor;
        for (auto& [observed_sum, expected_sum] : queue.profile) {
            observed_sum *= static_cast<float>(factor);
            expected_sum *= static_cast<float>(factor);
        }
    }
}

void StalledActivities::restart() {
    bin_start_.reset();
    bin_event_count_ = 0;
    for (Queue& queue : queues_) {
        queue.modeled_backlog = 0;
        queue.bin = {};
        queue.run = {};
    }
}

void StalledActivities::state(Archive& archive) {
    archive(queues_, route_count_, bin_start_, bin_event_count_, age_, last_decay_time_,
            event_count_, working_seconds_);
    if (!archive.restoring()) return;
    for (Queue& queue : std::exchange(queues_, {})) {
        const std::uint32_t index = find_or_add_queue(queue.activity);
        queues_[index] = std::move(queue);
    }
}

}  // namespace knockon::alerts
