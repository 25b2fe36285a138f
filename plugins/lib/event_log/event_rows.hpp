#pragma once

#include <knockon/batch.hpp>

namespace knockon::event_log {

/// The columns of a batch of `types::events()`.
struct EventRows {
    explicit EventRows(const Batch& batch)
        : table{batch.root()},
          cases{table.column<Text>("case")},
          activities{table.column<Symbol>("activity")},
          times{table.column<Time>("time")},
          lifecycles{table.optional<Symbol>("lifecycle")},
          bridged{table.optional<bool>("bridged")} {}

    RowRange get_rows() const { return table.rows(); }

    Table table;
    std::span<const Text> cases;
    std::span<const Symbol> activities;
    std::span<const Time> times;
    Values<Symbol> lifecycles;
    Values<bool> bridged;
};

}  // namespace knockon::event_log
