// The dependency model of Double Granularity Filtering. Equations are numbered as in "Improving
// process discovery by filtering noises based on event dependency".
#pragma once

#include <vector>

#include "event_log/directly_follows.hpp"

namespace knockon::filters {

using event_log::Activity;

/// An event whose mixed dependency on its predecessor is below this is noise.
constexpr double noise_limit = 0.5;

/// How Equation 5 compares pair counts with zeta: their ascending running sum, or each alone.
enum class Theta : std::uint8_t { cumulative, single };

struct DependencySettings {
    double alpha = 0.5;
    double zeta = 0.2;
    double parallel_tolerance = 0.3;
    double parallel_support = 0.5;
    Theta theta = Theta::cumulative;
};

/// One cell of the mixed dependency matrix.
struct Dependency {
    Activity from = 0;
    Activity to = 0;
    std::int64_t count = 0;
    double degree = 0;  ///< Equation 1.
    double local = 0;   ///< Equation 4.
    double global = 0;  ///< Equation 5.
    double mixed = 0;   ///< Equation 6.
    bool parallel = false;
};

/// The cells of the pairs that occur, ordered by (from, to). All other cells are 0.
std::vector<Dependency> compute_dependencies(const event_log::DirectlyFollows& log,
                                             const DependencySettings& settings);

/// The matrix and its parallel blocks. Lookups accept any activity index.
class DependencyMatrix final {
public:
    struct Block {
        Activity id = 0;
        std::uint32_t size = 0;
    };

    DependencyMatrix() = default;

    /// Reads only `from`, `to`, `mixed` and `parallel`.
    explicit DependencyMatrix(std::span<const Dependency> cells);

    double get_mixed(Activity from, Activity to) const { return mixed_.get(from, to); }

    /// An activity that is parallel to no other is a block of size 1.
    Block get_block(Activity activity) const {
        return activity < blocks_.size() ? blocks_[activity] : Block{activity, 1};
    }

private:
    event_log::PairTable<double> mixed_;
    std::vector<Block> blocks_;
};

}  // namespace knockon::filters
