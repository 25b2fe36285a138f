// Tests the parallel blocks of a dependency matrix against the traces.
#pragma once

#include "dependencies.hpp"
#include "event_log/variants.hpp"

namespace knockon::filters {

/// A block's support is the share of its runs that contain each of its activities. A run is a
/// maximal sequence of consecutive events of the block. Pair counts cannot distinguish parallel
/// activities from loops and chains of pairs, whose runs are mostly incomplete.
class BlockSupport final {
public:
    void add_trace(event_log::Sequence trace, const DependencyMatrix& matrix);

    /// Returns 0 for a block without runs.
    double compute_support(DependencyMatrix::Block block) const;

private:
    struct RunCounts {
        std::int64_t total = 0;
        std::int64_t complete = 0;
    };

    std::vector<RunCounts> counts_;       ///< By block id.
    std::vector<std::int64_t> last_run_;  ///< By activity: the last run number that contains it.
    std::int64_t run_number_ = 0;
};

}  // namespace knockon::filters
