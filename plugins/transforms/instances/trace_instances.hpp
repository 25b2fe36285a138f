// The activity instances of one trace, with their causal predecessors.
#pragma once

#include <knockon/log.hpp>

#include "concurrency.hpp"
#include "event_log/lifecycle.hpp"
#include "event_log/time_span.hpp"

namespace knockon::instances {

struct Instance {
    static constexpr std::uint32_t no_predecessor = UINT32_MAX;

    std::uint32_t event_row = 0;
    /// An index among the instances of the trace.
    std::uint32_t predecessor = no_predecessor;
    std::optional<Time> start;
    Time end;
};

class InstanceExtractor final {
public:
    InstanceExtractor(const ConcurrencyOracle& oracle, event_log::TimeSpan span)
        : oracle_{oracle}, span_{span} {}

    /// In order of end, without the events outside the span. Valid until the next call.
    std::span<const Instance> extract_instances(const Traces& log, std::uint32_t trace);

    /// The completions of the last trace that were outside the span.
    std::size_t count_stray_events() const { return rows_.size() - instances_.size(); }

private:
    std::uint32_t find_predecessor(const Traces& log, const Instance& instance) const;

    const ConcurrencyOracle& oracle_;
    event_log::TimeSpan span_;
    event_log::LifecycleClassifier lifecycles_;
    std::vector<std::uint32_t> rows_;
    std::vector<Instance> instances_;
};

}  // namespace knockon::instances
