// The direct entropy-based Activity Filter of Tax, Sidorova and van der Aalst.
#pragma once

#include "filter.hpp"

namespace knockon::filters {

/// Repeatedly removes the activity whose predecessors and successors have the highest entropy and
/// recomputes the entropies, until `share` of the activities are removed. At least two activities
/// are retained, as is any with entropy 0. Ties go to the lowest index.
class ChaoticActivities final : public Filter {
public:
    explicit ChaoticActivities(double share) : share_{share} {}

    void observe(Sequence trace) override { log_.add(trace); }
    void fit() override;
    void classify_trace(Sequence trace, FilterDecision& decision) override;

private:
    double share_;
    event_log::Variants log_;
    std::vector<std::optional<double>> removal_entropies_;  ///< By activity, in bits.
};

}  // namespace knockon::filters
