// Generates sample rows of any data type from its schema.
#pragma once

#include <knockon/builder.hpp>

namespace knockon::host {

/// Deterministic, and sorted by end time. Columns of the SDK's types get consistent values: a few
/// recurring segments, some outliers, and edges between a graph's own nodes. Each named entry of
/// `needs` becomes an attribute.
BatchBuilder generate_sample_rows(const KnockonType& type, std::span<const KnockonNeed> needs);

}  // namespace knockon::host
