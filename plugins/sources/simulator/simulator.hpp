// Simulates the cases of a process one at a time, in order of arrival.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "noise.hpp"
#include "planting.hpp"
#include "scenario.hpp"

namespace knockon::simulator {

class Simulator final {
public:
    /// Throws std::invalid_argument if `scenario` is infeasible.
    explicit Simulator(const Scenario& scenario);

    const std::vector<std::string>& get_activities() const { return process_.activities; }
    const std::vector<std::string>& get_resources() const { return resources_; }
    const std::vector<PlantedCascade>& get_planted_cascades() const { return planted_; }

    /// Returns the next case's events sorted by time, valid until the next call.
    const Trace& generate_case();

    /// Converts `time`, in seconds of working time since 1 January 2024, to calendar time.
    std::chrono::sys_seconds to_calendar_time(double time) const;

private:
    /// A planted segment that ends at the station's activity.
    struct DelayInjection {
        PlantedSegment segment;
        std::optional<std::uint32_t> shared_resource;
    };

    struct Station {
        double median_duration = 0;
        /// For a batch activity, the times at which it releases all queued cases.
        std::vector<double> releases;
        std::vector<DelayInjection> injections;
    };

    /// The state of one parallel branch of a case.
    struct Token {
        double time = 0;
        std::optional<Activity> last;
    };

    void create_stations(RandomGenerator& random);
    void schedule_releases(RandomGenerator& random);
    void inject_cascades(RandomGenerator& random);

    double compute_load(double time) const;
    double draw_duration(const Station& station, double time);
    Token execute_block(const Block& block, Token token);
    Token execute_activity(Activity activity, Token token);

    Scenario scenario_;
    double span_;
    Process process_;
    std::vector<Station> stations_;
    std::vector<std::string> resources_;
    std::vector<PlantedCascade> planted_;

    RandomGenerator random_;
    double arrival_ = 0;
    Trace trace_;
};

}  // namespace knockon::simulator
