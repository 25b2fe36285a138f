// ProM's "Filter Log using Simple Heuristics".
#pragma once

#include "event_log/directly_follows.hpp"
#include "filter.hpp"

namespace knockon::filters {

/// Each is the share that the most frequent activities must cover. Equally frequent activities are
/// retained or removed together.
struct FrequencyShares {
    double starts = 0.8;
    double ends = 0.8;
    double events = 0.8;
};

/// Drops traces that start or end with a rare activity, and removes the events of rare activities.
class SimpleHeuristics final : public Filter {
public:
    explicit SimpleHeuristics(const FrequencyShares& shares) : shares_{shares} {}

    void observe(Sequence trace) override { counts_.add(trace); }
    void fit() override;
    void classify_trace(Sequence trace, FilterDecision& decision) override;

private:
    /// By activity: its share if it is rare, otherwise nullopt.
    using RareShares = std::vector<std::optional<double>>;

    RareShares find_rare_activities(
        std::int64_t event_log::DirectlyFollows::ActivityCounts::* count, double share) const;

    FrequencyShares shares_;
    event_log::DirectlyFollows counts_;
    RareShares rare_starts_;
    RareShares rare_ends_;
    RareShares rare_events_;
};

}  // namespace knockon::filters
