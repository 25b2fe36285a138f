// The result of a comparison, and its conversion to rows and to text.
#pragma once

#include <knockon/builder.hpp>

#include "lift.hpp"
#include "measures.hpp"

namespace knockon::evaluation {

struct InputMetrics {
    const ComparisonInput* side;
    std::string settings;
    std::size_t link_count = 0;
    /// Empty if there are no reference outliers for the chance test.
    std::optional<Lift> lift;
    std::optional<double> f1;

    std::optional<double> get_mean_lift() const { return lift ? lift->mean : std::nullopt; }
};

struct PairMetrics {
    const ComparisonInput* left;
    const ComparisonInput* right;
    std::vector<Overlap> overlaps;
    std::optional<double> agreement;
    std::vector<graph::GraphPair> matches;
};

struct ComparisonResult {
    std::vector<InputMetrics> input_metrics;
    std::vector<PairMetrics> pairs;
};

/// Returns a sentence that names the best input: by F1 if there is a ground truth, else by lift.
std::string format_summary(const ComparisonResult& result);

std::string format_comparison(const ComparisonResult& result);

/// `out` must have the type `schemas::get_comparison_type()`.
void write_comparison(const ComparisonResult& result, BatchBuilder& out);

}  // namespace knockon::evaluation
