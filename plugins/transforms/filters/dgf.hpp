// Double Granularity Filtering: Algorithm 1 of the paper.
#pragma once

#include "block_support.hpp"
#include "filter.hpp"

namespace knockon::filters {

struct PenaltySettings {
    double punish = 0.8;
    double abandon = 0.6;
    bool parallel_blocks = true;
    bool drop_noisy_end = false;
};

/// The state of one trace in `Dgf`'s state machine. Its factor never increases, so abandonment is
/// final.
struct DgfState {
    std::optional<Activity> last_retained;
    double noise_factor = 1;             ///< The product of Equation 7 over the removed events.
    std::int64_t missing_count = 0;      ///< Equation 8, over the closed runs of parallel events.
    std::vector<Activity> parallel_run;  ///< The open run's distinct activities, sorted.
};

/// `classify_trace` and the stream filter both drive a `DgfState` with `classify_event` and
/// `check_abandonment`.
class Dgf final : public Filter {
public:
    Dgf(const DependencySettings& dependency_settings, const PenaltySettings& penalties)
        : dependency_settings_{dependency_settings}, penalties_{penalties} {}

    /// The first pass counts pairs, and `fit` computes the matrix. The second pass measures the
    /// support of its parallel blocks, and `fit` dissolves those below `parallel_support`.
    void observe(Sequence trace) override;
    void fit() override;

    /// False in the second pass if the matrix has no parallel block to test.
    bool needs_traces() const { return !support_ || has_blocks_; }

    void classify_trace(Sequence trace, FilterDecision& decision) override;

    /// Advances `state` by one event. Returns the reason if the event is noise.
    std::optional<RemovalReason> classify_event(DgfState& state, Activity activity) const;

    /// Returns the reason if the factor of `state` is below the `abandon` threshold.
    std::optional<RemovalReason> check_abandonment(const DgfState& state) const;

    /// Loads a saved model; an alternative to `observe` and `fit`.
    void set_dependencies(std::vector<Dependency> cells);

    const std::vector<Dependency>& get_cells() const { return cells_; }
    const DependencyMatrix& get_matrix() const { return matrix_; }

private:
    void dissolve_unsupported_blocks();
    void extend_parallel_run(DgfState& state, Activity activity) const;

    /// Adds the block's activities that the open run lacks to `missing_count`.
    void close_parallel_run(DgfState& state) const;

    /// Equation 9.
    double compute_factor(const DgfState& state) const;

    DependencySettings dependency_settings_;
    PenaltySettings penalties_;
    event_log::DirectlyFollows counts_;
    std::optional<BlockSupport> support_;  ///< Present from the second pass on.
    std::vector<Dependency> cells_;
    DependencyMatrix matrix_;
    bool has_blocks_ = false;
};

}  // namespace knockon::filters
