// The accumulated contents of one input of a comparison.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>

#include "graph/graph_match.hpp"
#include "outlier_join.hpp"

namespace knockon::evaluation {

using SegmentEdge = std::pair<Segment, Segment>;

struct ComparisonInput {
    /// The pattern with the most outliers of a segment; the first one in a tie.
    struct DominantGroup {
        std::uint32_t group;
        std::int64_t outlier_count;
    };

    /// Takes a batch of outliers, cascades or patterns.
    void add(const Batch& batch);

    std::string name;
    std::string type;
    std::size_t row_count = 0;
    /// For an outlier input, the start and score of each outlier.
    PerSegment<std::vector<std::pair<Time, double>>> outliers;
    boost::unordered_flat_map<Segment, DominantGroup, std::hash<Segment>> segments;
    /// The number of graphs that contain each edge.
    std::map<SegmentEdge, std::size_t> links;
    std::vector<graph::SegmentGraph> graphs;
    std::vector<graph::LabelledGraph> labelled_graphs;
};

/// Adds the outliers of an outlier or cascade batch to `outlier_join`. A cascade's group is
/// `first_group` plus its row index.
void join_outliers(const Batch& batch, std::size_t first_group, OutlierJoin& outlier_join);

}  // namespace knockon::evaluation
