// Similarity metrics between two inputs, and between an input and the ground truth.
#pragma once

#include "comparison_input.hpp"

namespace knockon::evaluation {

struct Overlap {
    const char* item_kind;
    std::size_t shared;
    std::size_t only_left;
    std::size_t only_right;
};

// In each function, `outliers` is the contingency table of the two inputs' outliers.

/// Returns the overlaps of outliers, segments and links, for those that the input type has.
std::vector<Overlap> compute_overlaps(const ComparisonInput& left, const ComparisonInput& right,
                                      const ContingencyTable& outliers);

/// Returns the adjusted Rand index of outliers in cascades, or of segments in patterns. Returns
/// nothing for outlier inputs, or if both inputs are empty.
std::optional<double> compute_agreement(const ComparisonInput& left, const ComparisonInput& right,
                                        const ContingencyTable& outliers);

/// Matches graphs one to one, in descending order of F1. Matching is quadratic, so after the equal
/// graphs only the `max_unequal_graphs` largest of each input are considered.
inline constexpr std::size_t max_unequal_graphs = 500;
std::vector<graph::GraphPair> find_best_matches(const ComparisonInput& left,
                                                const ComparisonInput& right);

/// If `truth` holds patterns: patterns are matched one to one, each cascade is scored by its most
/// similar pattern, and an outlier is correct if a pattern contains its segment. Otherwise both
/// inputs have the same type and are compared directly.
double compute_f1_against_truth(const ComparisonInput& side, const ComparisonInput& truth,
                                const ContingencyTable& outliers);

}  // namespace knockon::evaluation
