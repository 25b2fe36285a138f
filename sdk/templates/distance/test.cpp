#include <knockon/testing.hpp>

int main() {
    // The same nodes, linked in opposite directions.
    const char* cascades = R"(
    {"id": 1, "edges": [{"source": 0, "target": 1}],
     "nodes": [{"from": "A", "to": "B", "outliers": 1}, {"from": "B", "to": "C", "outliers": 1}]}
    {"id": 2, "edges": [{"source": 1, "target": 0}],
     "nodes": [{"from": "A", "to": "B", "outliers": 1}, {"from": "B", "to": "C", "outliers": 1}]}
    )";

    using knockon::testing::run_distance;
    KNOCKON_EXPECT(run_distance("@NAME@", "edge_weight = 0.25", 0.3, cascades).size() == 1);
    KNOCKON_EXPECT(run_distance("@NAME@", "edge_weight = 0.5", 0.3, cascades).size() == 2);
}
