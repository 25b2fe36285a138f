// Fitness, precision and F-score of a model on a log.
#pragma once

#include "alignment/aligner.hpp"

namespace knockon::discovery {

struct Quality {
    std::int64_t deviations = 0;
    std::int64_t worst_case_cost = 0;  ///< Events, plus the model's shortest run for each case.
    std::int64_t fitting_cases = 0;
    double fitness = 1;
    double precision = 1;
    double f_score = 1;

    /// By variant, the log and model moves of one optimal alignment.
    std::vector<std::vector<Move>> deviating_moves;
};

inline double compute_fitness(std::int64_t deviations, std::int64_t worst_case_cost) {
    return worst_case_cost == 0 ? 1 : 1 - static_cast<double>(deviations) / worst_case_cost;
}

/// Aligns the variants that do not fit, in parallel. Throws TooManyStates.
Quality evaluate_model(const Variants& log, const StateSpace& model, std::size_t max_states);

}  // namespace knockon::discovery
