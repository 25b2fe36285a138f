// A graph with the labels, shapes and weights for rendering.
#pragma once

#include <knockon/segments.hpp>
#include <knockon/stage.hpp>
#include <span>
#include <string>
#include <vector>

namespace knockon::graph {

/// One row of `types::diagram()`, which defines the shapes and weights.
struct Drawing {
    struct Node {
        std::string label;
        std::string shape;
        double weight = 0;

        void state(Archive& archive) { archive(label, shape, weight); }
    };

    struct Edge {
        std::uint32_t source = 0;
        std::uint32_t target = 0;
        std::string label;
        double weight = 0;

        void state(Archive& archive) { archive(source, target, label, weight); }
    };

    std::string title;
    bool top_down = false;
    std::vector<Node> nodes;
    std::vector<Edge> edges;

    /// Adds an edge from the `source` and `target` columns of `row`. Throws if either is out of
    /// range.
    Edge& add_edge(Table edge_table, std::size_t row);

    void state(Archive& archive) { archive(title, top_down, nodes, edges); }
};

/// The segment's two activities, on separate lines.
std::string format_segment_label(Segment segment);

/// Converts a root row of a batch of cascades, patterns or diagrams.
Drawing build_drawing(const Batch& batch, std::size_t row);

}  // namespace knockon::graph
