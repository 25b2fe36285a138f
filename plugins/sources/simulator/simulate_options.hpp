// The options of `simulate`, and their translation into the parameters of each model.
#pragma once

#include "queueing/settings.hpp"
#include "scenario.hpp"

namespace knockon::simulator {

enum class Model { scripted, queueing };

struct SimulateOptions {
    Model model = Model::scripted;

    // The defaults of these depend on `model`.
    std::optional<std::int64_t> case_count;
    std::optional<std::size_t> activity_count;
    std::optional<std::size_t> choice_count;
    std::optional<std::size_t> parallel_count;
    std::optional<std::int64_t> resource_count;
    std::optional<std::int64_t> batch_count;
    std::optional<Duration> batch_period;

    Scenario scenario;
    queueing::Features features;

    void declare(OptionList& list);

    /// Both throw std::invalid_argument if an option of the other model is set.
    Scenario make_scenario() const;
    queueing::Settings make_queueing_settings() const;
};

}  // namespace knockon::simulator
