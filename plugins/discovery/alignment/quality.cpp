#include "alignment/quality.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include "alignment/precision.hpp"

namespace knockon::discovery {

Quality evaluate_model(const Variants& log, const StateSpace& model, std::size_t max_states) {
    const ReplayResult replay = replay_log(log, model, max_states);
    Quality quality;
    quality.deviating_moves.resize(log.size());
    tbb::enumerable_thread_specific<Aligner> aligners{[&] { return Aligner{model, max_states}; }};
    tbb::parallel_for(std::size_t{0}, log.size(), [&](std::size_t variant) {
        if (replay.fits[variant]) return;
        for (const Move move : aligners.local().align_trace(log[variant])) {
            if (move.kind == Move::Kind::synchronous) continue;
            quality.deviating_moves[variant].push_back(move);
        }
    });
    aligners.clear();

    for (std::size_t variant = 0; variant < log.size(); ++variant) {
        const auto deviations = std::ssize(quality.deviating_moves[variant]);
        quality.deviations += deviations * log.get_case_count(variant);
        if (deviations == 0) quality.fitting_cases += log.get_case_count(variant);
    }
    quality.worst_case_cost =
        log.get_total_events() +
        log.get_total_cases() * model.get_min_length(model.get_initial_state());
    quality.fitness = compute_fitness(quality.deviations, quality.worst_case_cost);
    quality.precision = replay.edges.compute_precision();
    const double sum = quality.fitness + quality.precision;
    quality.f_score = sum == 0 ? 0 : 2 * quality.fitness * quality.precision / sum;
    return quality;
}

}  // namespace knockon::discovery
