// Columnar storage for outliers, with the row views that rules and cascades point to.
#pragma once

#include <knockon/archive.hpp>

#include "cascade/cascade.hpp"

namespace knockon::cascade {

/// The columns of a batch of `types::outliers()`. Also the `Keys` argument of `SortedRows`.
class OutlierRows final {
public:
    explicit OutlierRows(const Batch& outliers)
        : rows_{outliers}, scores_{rows_.table.column<double>("score")} {}

    /// The result's `cells` is null.
    KnockonOutlier get_outlier(std::uint32_t row) const {
        return {sizeof(KnockonOutlier),
                rows_.from[row].id(),
                rows_.to[row].id(),
                rows_.starts[row].time_since_epoch().count(),
                rows_.ends[row].time_since_epoch().count(),
                scores_[row],
                detail::to_abi(rows_.cases[row])};
    }

    auto operator()(std::uint32_t row) const {
        const KnockonOutlier outlier = get_outlier(row);
        return get_sort_key(&outlier);
    }

private:
    SegmentRows rows_;
    std::span<const double> scores_;
};

/// A view of one row of an `OutlierStore`. Rules see only the base class.
struct StoredOutlier final : KnockonOutlier {
    /// `outlier` must point into an `OutlierStore`.
    static const StoredOutlier& downcast(const KnockonOutlier* outlier) {
        return *static_cast<const StoredOutlier*>(outlier);
    }

    std::uint32_t row = 0;
    /// Set by a resumable `OpenCascades` when the outlier's cascade closes.
    mutable bool is_closed = false;
};

/// What a copy does with a column in which none of the copied rows has a value.
enum class EmptyColumns { keep, omit };

/// Rows are appended, and are freed only by `compact`, which also invalidates views and text.
class OutlierStore final {
public:
    /// `rule_columns` become the `cells` of each view. They are `Context::needs()` in the stage's
    /// constructor, when only the rule has requested columns.
    explicit OutlierStore(std::span<const KnockonNeed> rule_columns)
        : rule_columns_{std::from_range, rule_columns} {}

    std::size_t size() const { return rows_.size(); }

    /// In bytes, including the views and the cascades' pointers to them.
    std::size_t estimate_memory_usage() const;

    /// `bind_new_rows` must follow before any row is read.
    void append(const Batch& outliers) { rows_.append(outliers); }

    /// Returns views of the rows appended since the last call.
    std::span<const StoredOutlier> bind_new_rows();

    /// Frees the rows that no slot points to, moves the others, and updates the slots.
    void compact(const MemberSlots& slots);

    /// Copies `outliers` to the rows of `out` from `first_row` on. Text may be borrowed.
    void copy_rows(std::span<const KnockonOutlier* const> outliers, TableBuilder& out,
                   std::size_t first_row, EmptyColumns empty_columns) const;

    /// Saves the row of `outlier`; or restores a row, appends it and points `outlier` to it.
    void transfer_row(Archive& archive, const KnockonOutlier*& outlier);

private:
    /// The result of one `bind_new_rows`. Separate allocations keep earlier views in place.
    struct ViewBlock {
        std::vector<StoredOutlier> outliers;
        std::vector<KnockonCell> cells;
    };

    std::vector<KnockonNeed> rule_columns_;
    BatchBuilder rows_{types::outliers()};
    const KnockonTable* table_ = nullptr;  // `rows_` as of the last `bind_new_rows`.
    std::vector<ViewBlock> blocks_;
    std::uint32_t bound_row_count_ = 0;
};

}  // namespace knockon::cascade
