// The row view of a table of outliers.
#pragma once

#include <cmath>
#include <knockon/batch.hpp>
#include <knockon/segments.hpp>
#include <optional>
#include <span>
#include <string>

namespace knockon::schemas {

/// One outlier. `baseline` (the column "usual") and `excess` are in seconds.
template <class CaseId>
struct BasicOutlierRow {
    Segment segment;
    CaseId case_id;
    Time start;
    Time end;
    std::optional<double> score;
    std::optional<double> baseline;
    std::optional<double> excess;
    Symbol resource;

    bool operator==(const BasicOutlierRow&) const = default;
};

/// Borrows `case_id` from the batch.
using OutlierRow = BasicOutlierRow<Text>;
using OwnedOutlierRow = BasicOutlierRow<std::string>;

/// The columns of the root table of `types::outliers()`, or of the table "members" of
/// `types::cascades()`. A member's `segment` may be empty: its parent node has the segment.
struct OutlierColumns {
    explicit OutlierColumns(Table table)
        : from{table.optional<Symbol>("from")},
          to{table.optional<Symbol>("to")},
          cases{table.column<Text>("case")},
          starts{table.column<Time>("start")},
          ends{table.column<Time>("end")},
          scores{table.optional<double>("score")},
          baseline{table.optional<double>("usual")},
          excess{table.optional<double>("excess")},
          resources{table.optional<Symbol>("resource")} {}

    template <class CaseId = Text>
    BasicOutlierRow<CaseId> get_row(std::size_t row) const {
        return {.segment = {from[row], to[row]},
                .case_id = CaseId{cases[row].view()},
                .start = starts[row],
                .end = ends[row],
                .score = scores.get(row),
                .baseline = baseline.get(row),
                .excess = excess.get(row),
                .resource = resources[row]};
    }

    OwnedOutlierRow copy_row(std::size_t row) const { return get_row<std::string>(row); }

    /// Returns the excess in seconds, or the duration if the row has no finite excess.
    double compute_impact(std::size_t row) const {
        const bool has_excess = excess.has(row) && std::isfinite(excess[row]);
        return has_excess ? excess[row] : Seconds{ends[row] - starts[row]}.count();
    }

    Values<Symbol> from;
    Values<Symbol> to;
    std::span<const Text> cases;
    std::span<const Time> starts;
    std::span<const Time> ends;
    Values<double> scores;
    Values<double> baseline;
    Values<double> excess;
    Values<Symbol> resources;
};

}  // namespace knockon::schemas
