// The cases that enter a queueing network. Each has its own random stream, so its route and service
// demands do not depend on any disruption (common random numbers).
#pragma once

#include <map>

#include "disruptions.hpp"
#include "random.hpp"

namespace knockon::simulator::queueing {

/// One activity instance. The simulation sets the times and `server`.
struct Visit {
    std::size_t activity = entry_activity;
    /// The undisturbed service time or delay.
    double demand = 0;
    /// A random-order pool serves the lowest key first.
    double order_key = 0;
    /// This visit and the next are parallel branches.
    bool is_fork = false;

    double enabling_time = 0;
    double start_time = 0;
    double completion_time = 0;
    /// The index within the activity's pool.
    std::size_t server = 0;
};

struct Case {
    double arrival_time = 0;
    /// The id of the demand surge that added the case, or 0.
    std::uint64_t surge_id = 0;
    /// In route order, starting with the entry activity.
    std::vector<Visit> visits;
};

/// Merges the base Poisson process with one more for each demand surge.
class Arrivals final {
public:
    /// `network` must outlive this object.
    Arrivals(const Network& network, std::span<const Disruption> disruptions, std::uint64_t seed,
             std::int64_t case_count);

    bool is_empty() const { return processes_.empty(); }

    /// These two require `!is_empty()`.
    double get_next_time() const { return processes_.begin()->first; }
    Case pop_case();

private:
    struct PoissonProcess {
        std::uint64_t surge_id;
        double mean_interarrival_time;
        double end;
        std::int64_t max_case_count;
        RandomGenerator random;
        std::int64_t case_count = 0;
    };

    void schedule_arrival(PoissonProcess process, double time);

    const Network& network_;
    std::uint64_t seed_;
    /// Keyed by the next arrival time.
    std::multimap<double, PoissonProcess> processes_;
};

}  // namespace knockon::simulator::queueing
