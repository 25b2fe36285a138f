#include "measures.hpp"

#include <algorithm>

namespace knockon::evaluation {
namespace {

template <class Map>
Overlap compute_overlap(const char* item_kind, const Map& left, const Map& right) {
    const std::size_t shared =
        std::ranges::count_if(left, [&](const auto& entry) { return right.contains(entry.first); });
    return {item_kind, shared, left.size() - shared, right.size() - shared};
}

ContingencyTable tabulate_segments(const ComparisonInput& left, const ComparisonInput& right) {
    ContingencyTable table;
    for (const auto& [segment, left_entry] : left.segments) {
        const auto right_entry = right.segments.find(segment);
        table.add(left_entry.group,
                  right_entry != right.segments.end() ? Group{right_entry->second.group} : Group{});
    }
    for (const auto& [segment, right_entry] : right.segments) {
        if (!left.segments.contains(segment)) table.add({}, right_entry.group);
    }
    return table;
}

double compute_ratio(std::size_t numerator, std::size_t denominator) {
    return static_cast<double>(numerator) / static_cast<double>(denominator);
}

double compute_f1(double precision, double recall) {
    return precision + recall > 0 ? 2 * precision * recall / (precision + recall) : 0;
}

double compute_mean_best_f1(const ComparisonInput& side, const ComparisonInput& others) {
    double sum = 0;
    for (const graph::LabelledGraph& graph : side.labelled_graphs) {
        double best = 0;
        for (const graph::LabelledGraph& other : others.labelled_graphs) {
            best = std::max(best, graph::compute_similarity(graph, other).f1);
        }
        sum += best;
    }
    return sum / static_cast<double>(side.labelled_graphs.size());
}

}  // namespace

std::vector<graph::GraphPair> find_best_matches(const ComparisonInput& left,
                                                const ComparisonInput& right) {
    return graph::match_graphs(left.labelled_graphs, right.labelled_graphs, max_unequal_graphs)
        .pairs;
}

std::vector<Overlap> compute_overlaps(const ComparisonInput& left, const ComparisonInput& right,
                                      const ContingencyTable& outliers) {
    std::vector<Overlap> result;
    if (left.type != "patterns") {
        result.push_back({"outliers", outliers.get_shared_count(), outliers.get_left_only_count(),
                          outliers.get_right_only_count()});
    }
    result.push_back(compute_overlap("segments", left.segments, right.segments));
    if (left.type != "outliers") {
        result.push_back(compute_overlap("links", left.links, right.links));
    }
    return result;
}

std::optional<double> compute_agreement(const ComparisonInput& left, const ComparisonInput& right,
                                        const ContingencyTable& outliers) {
    if (left.type == "outliers") return std::nullopt;
    if (left.type == "cascades") return outliers.compute_adjusted_rand_index();
    return tabulate_segments(left, right).compute_adjusted_rand_index();
}

double compute_f1_against_truth(const ComparisonInput& side, const ComparisonInput& truth,
                                const ContingencyTable& outliers) {
    if (side.row_count == 0 || truth.row_count == 0) {
        return side.row_count == truth.row_count ? 1 : 0;
    }
    if (side.type == "outliers" && truth.type == "outliers") {
        return compute_f1(compute_ratio(outliers.get_shared_count(), side.row_count),
                          compute_ratio(outliers.get_shared_count(), truth.row_count));
    }
    if (side.type == truth.type) {
        return graph::match_graphs(side.labelled_graphs, truth.labelled_graphs).mean.f1;
    }
    if (side.type == "cascades") {
        return compute_f1(compute_mean_best_f1(side, truth), compute_mean_best_f1(truth, side));
    }

    std::size_t correct_count = 0;
    for (const auto& [segment, entries] : side.outliers) {
        if (truth.segments.contains(segment)) correct_count += entries.size();
    }
    const std::size_t shared_segment_count =
        compute_overlap("", side.segments, truth.segments).shared;
    return compute_f1(compute_ratio(correct_count, side.row_count),
                      compute_ratio(shared_segment_count, truth.segments.size()));
}

}  // namespace knockon::evaluation
