// The parameters of the scripted model.
#pragma once

#include <chrono>
#include <cstdint>
#include <knockon/options.hpp>
#include <optional>
#include <string>
#include <vector>

#include "process.hpp"

namespace knockon::simulator {

enum class DurationDistribution { normal, log_normal, heavy_tailed };
enum class Route { downstream, upstream, resource };

/// One cascade to plant.
struct CascadeSpec {
    Route route = Route::downstream;
    Duration length = std::chrono::hours{24};
    std::optional<std::int64_t> segments;
    std::optional<std::int64_t> recurrences;

    void declare(OptionList& list);
};

struct Noise {
    double missing_head = 0;
    double missing_tail = 0;
    double missing_episode = 0;
    double swapped_order = 0;
    double redundant_events = 0;
    double missing_events = 0;

    bool operator==(const Noise&) const = default;
    bool is_enabled() const { return *this != Noise{}; }
    void declare(OptionList& list);
};

struct Scenario {
    std::int64_t seed = 1;
    std::int64_t cases = 20'000;
    Duration span = std::chrono::days{364};

    std::string process;
    ProcessShape shape;
    std::int64_t resources = 3;

    DurationDistribution waits = DurationDistribution::log_normal;
    Duration wait = std::chrono::minutes{30};
    bool office_hours = false;
    double seasonality = 0;
    double congestion = 0;
    std::int64_t batch_steps = 0;
    Duration batch_period = std::chrono::days{7};
    double batch_jitter = 0;

    std::vector<CascadeSpec> cascades{{Route::downstream}, {Route::upstream}, {Route::downstream}};
    double delayed_share = 0.5;
    double delay = 10;

    Noise noise;
};

/// Declares the options that only the scripted model has.
void declare_scripted_options(OptionList& list, Scenario& scenario);

}  // namespace knockon::simulator
