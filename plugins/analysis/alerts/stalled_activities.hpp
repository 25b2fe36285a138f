// Detects, in one pass, activities whose departure rate has dropped while cases wait for them.
#pragma once

#include <array>

#include "alert.hpp"
#include "time/week_clock.hpp"

namespace knockon::alerts {

/// An activity's expected departures are the completions of its predecessors, weighted by the
/// routing probabilities, so that dropouts are not expected, and delayed by its mean wait. Bins
/// advance with the event count, so a period in which the entire process is inactive has no weight.
/// A CUSUM proposes an interval, and `queueing::RateScan` tests it against the recent bins.
class StalledActivities final {
public:
    /// Appends alerts to `alerts`. `clock` and `alerts` must outlive this object.
    StalledActivities(const time::WeekClock& clock, Duration half_life, std::vector<Alert>& alerts)
        : clock_{clock}, half_life_{half_life}, alerts_{alerts} {}

    /// `predecessor` is the case's previous activity, if any, and `wait_seconds` the working time
    /// since it.
    void add_completion(Symbol activity, Time now, Symbol predecessor, double wait_seconds);

    /// Retains the baselines, and discards the state that depends on the open cases.
    void restart();

    void state(Archive& archive);

private:
    struct Route {
        std::uint32_t target = 0;
        double count = 0;

        void state(Archive& archive) { archive(target, count); }
    };

    /// The bins since the CUSUM statistic was last zero.
    struct Run {
        double statistic = 0;
        double peak = 0;
        double tested_statistic = 0;
        Time start;
        std::size_t bin_count = 0;
        double seconds = 0;
        double backlog_growth = 0;
        double expected_since_departure = 0;
        bool is_reported = false;

        void state(Archive& archive) {
            archive(statistic, peak, tested_statistic, start, bin_count, seconds, backlog_growth,
                    expected_since_departure, is_reported);
        }
    };

    struct BinCounts {
        std::uint32_t completions = 0;
        std::uint32_t departures = 0;     ///< Completions that have a predecessor.
        std::uint32_t continuations = 0;  ///< Cases whose previous activity was this one.
        double inflow = 0;
        double backlog_growth = 0;

        void state(Archive& archive) { archive(completions, departures, continuations); }
    };

    /// The counts and sums of the baseline decay with the half-life.
    struct Queue {
        Symbol activity;
        double completion_count = 0;
        double departure_count = 0;
        double wait_seconds = 0;
        std::vector<Route> routes;
        /// Observed and expected departures in each hour of the week.
        std::array<std::pair<float, float>, 7UZ * 24> profile{};
        double modeled_backlog = 0;
        double baseline_peak = 0;  ///< Of the CUSUM statistic.

        BinCounts bin;
        std::vector<std::uint32_t> observed;
        std::vector<double> expected;
        Run run;

        void state(Archive& archive) {
            archive(activity, completion_count, departure_count, wait_seconds, routes, profile,
                    modeled_backlog, baseline_peak, bin, observed, expected, run);
        }
    };

    std::uint32_t find_or_add_queue(Symbol activity);
    void close_bin(Time now);
    void distribute_completions(const Queue& origin);
    double compute_expected_departures(Queue& queue, Time now) const;
    void update_run(Queue& queue, double expected, double seconds, Time now);
    void test_run(Queue& queue, Time now);
    void decay_baselines(Time now);
    static double compute_threshold(const Queue& queue);

    const time::WeekClock& clock_;
    Duration half_life_;
    std::vector<Alert>& alerts_;

    std::vector<Queue> queues_;
    std::vector<std::uint32_t> queue_indices_;  ///< By symbol id.
    std::size_t route_count_ = 0;
    std::optional<Time> bin_start_;
    std::size_t bin_event_count_ = 0;
    Duration age_{};
    Time last_decay_time_;
    double event_count_ = 0;
    double working_seconds_ = 0;
};

}  // namespace knockon::alerts
