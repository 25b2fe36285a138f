#pragma once

#include <knockon/schema.hpp>

namespace knockon::schemas {

/// The comparison of two or more inputs, in one root row. `of` is "outliers", "cascades" or
/// "patterns", and `summary` is a sentence that names the best input.
///
/// `sides` has one row for each input. `settings` are the options in which it differs from the
/// others, `links` counts its distinct edges, and `beyond_chance` those that pass the chance test.
///
/// `pairs` has one row for each unordered pair of inputs. `agreement` is their adjusted Rand index,
/// and an overlap counts the "outliers", "segments" or "links" in both inputs or in only one.
///
/// `matches` pair graphs one to one, in descending order of similarity, followed by the unmatched
/// graphs, which lack one id. A match holds the union of its graphs: `left` and `right` mark which
/// has a node or edge, and `source` and `target` are zero-based indices into the match's nodes.
inline const DataType& get_comparison_type() {
    static const DataType type{
        "comparison",
        1,
        "What several results share, and which is better",
        {{"comparisons", {{"of", Type::text}, {"summary", Type::text}}},
         {"sides",
          {{"name", Type::text},
           {"found", Type::integer},
           {"segments", Type::integer},
           {"links", Type::integer},
           {"beyond_chance", Type::integer, may_be_absent},
           {"lift", Type::number, may_be_absent},
           {"f1", Type::number, may_be_absent},
           {"settings", Type::text, may_be_absent}},
          "comparisons"},
         {"pairs",
          {{"left", Type::text}, {"right", Type::text}, {"agreement", Type::number, may_be_absent}},
          "comparisons"},
         {"overlaps",
          {{"of", Type::text},
           {"shared", Type::integer},
           {"only_left", Type::integer},
           {"only_right", Type::integer}},
          "pairs"},
         {"matches",
          {{"left_id", Type::integer, may_be_absent},
           {"right_id", Type::integer, may_be_absent},
           {"similarity", Type::number}},
          "pairs"},
         {"nodes",
          {{"from", Type::symbol},
           {"to", Type::symbol},
           {"left", Type::boolean},
           {"right", Type::boolean}},
          "matches"},
         {"edges",
          {{"source", Type::integer},
           {"target", Type::integer},
           {"left", Type::boolean},
           {"right", Type::boolean}},
          "matches"}}};
    return type;
}

}  // namespace knockon::schemas
