// The directly-follows graph in which the Inductive Miner looks for cuts.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <vector>

#include "event_log/directly_follows.hpp"

namespace knockon::discovery {

using event_log::Activity;
using event_log::Sequence;
using event_log::Variants;

/// Every activity below `size()` is a node.
struct Graph {
    std::vector<std::vector<Activity>> successors;  ///< Each list is sorted.
    std::vector<bool> starts;
    std::vector<bool> ends;

    Activity size() const { return static_cast<Activity>(successors.size()); }
    bool has_edge(Activity from, Activity to) const;
};

/// With `noise_threshold` above 0, returns IMf's filtered graph: an edge's count must exceed that
/// share of its source's maximum outgoing count, and a start count that share of the maximum start
/// count.
Graph build_graph(const event_log::DirectlyFollows& counts, double noise_threshold = 0);

/// Builds the directly-follows graph of a log with one activity removed.
class ReducedGraphs final {
public:
    /// `graph` must be the graph of `log`, and must outlive this.
    ReducedGraphs(const Variants& log, const Graph& graph);

    /// Activities above `removed` are renumbered down by one.
    Graph build_without(Activity removed) const;

private:
    const Graph& graph_;
    /// By activity: the (predecessor, successor) of each of its runs; `size()` is the trace
    /// boundary.
    std::vector<boost::unordered_flat_set<std::pair<Activity, Activity>>> bypass_edges_;
};

/// Returns each activity's strongly connected component, numbered in topological order.
std::vector<std::uint32_t> find_strong_components(const Graph& graph);

}  // namespace knockon::discovery
