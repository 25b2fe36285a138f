#pragma once

#include <knockon/batch.hpp>
#include <knockon/schema.hpp>

namespace knockon::schemas {

/// A case's instances are in order of `end`. An instance is `enabled` when the instance of `from`,
/// its causal predecessor, ends; the first of a case has neither. It waits until `start` and is
/// served until `end`. One without `end` is censored: it was unfinished at the end of the log.
inline const DataType& get_instances_type() {
    static const DataType type{"instances",
                               1,
                               "Cases with their activity instances",
                               {{"cases", {{"case", Type::text}}},
                                {"instances",
                                 {{"activity", Type::symbol},
                                  {"from", Type::symbol, may_be_absent},
                                  {"enabled", Type::time, may_be_absent},
                                  {"start", Type::time, may_be_absent},
                                  {"end", Type::time, may_be_absent},
                                  {"resource", Type::symbol, may_be_absent}},
                                 "cases"}}};
    return type;
}

/// The columns of a batch of `get_instances_type()`.
struct InstanceRows {
    explicit InstanceRows(const Batch& batch)
        : cases{batch.root()},
          instances{batch.table("instances")},
          case_ids{cases.column<Text>("case")},
          activities{instances.column<Symbol>("activity")},
          predecessors{instances.optional<Symbol>("from")},
          enabled{instances.optional<Time>("enabled")},
          starts{instances.optional<Time>("start")},
          ends{instances.optional<Time>("end")},
          resources{instances.optional<Symbol>("resource")} {}

    Table cases;
    Table instances;
    std::span<const Text> case_ids;
    std::span<const Symbol> activities;
    Values<Symbol> predecessors;
    Values<Time> enabled;
    Values<Time> starts;
    Values<Time> ends;
    Values<Symbol> resources;
};

}  // namespace knockon::schemas
