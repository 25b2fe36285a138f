#pragma once

#include <knockon/batch.hpp>
#include <knockon/types.hpp>

namespace knockon {

/// The columns of a batch of `types::log()`.
struct Traces {
    explicit Traces(const Batch& batch)
        : traces{batch.root()},
          events{batch.table("events")},
          cases{traces.column<Text>("case")},
          activities{events.column<Symbol>("activity")},
          times{events.optional<Time>("time")},
          start_times{events.optional<Time>("start_time")},
          lifecycles{events.optional<Symbol>("lifecycle")},
          bridged{events.optional<bool>("bridged")} {}

    std::size_t size() const { return cases.size(); }
    RowRange rows() const { return traces.rows(); }
    RowRange events_of(std::size_t trace) const { return events.rows_of(trace); }

    Table traces;
    Table events;
    std::span<const Text> cases;
    std::span<const Symbol> activities;
    Values<Time> times;
    Values<Time> start_times;
    Values<Symbol> lifecycles;
    Values<bool> bridged;
};

}  // namespace knockon
