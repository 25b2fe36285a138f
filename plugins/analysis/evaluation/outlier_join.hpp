// A full outer join of the outliers of all inputs.
#pragma once

#include <functional>
#include <knockon/context.hpp>
#include <knockon/segments.hpp>

#include "contingency_table.hpp"
#include "schemas/outlier_row.hpp"
#include "storage/sorted_rows.hpp"

namespace knockon::evaluation {

/// A sort-merge join that spills to disk beyond the stage's memory budget.
class OutlierJoin final {
public:
    /// Indexed by input.
    using Groups = std::span<const Group>;
    using Visitor = std::function<void(const schemas::OutlierRow&, Groups)>;

    explicit OutlierJoin(Context context);

    /// Stores only the join key of `outlier`: its segment, case, start and end.
    void add(std::size_t input, const schemas::OutlierRow& outlier, std::uint32_t group);

    /// Call once. Visits in order of start, end, case and segment. If a key occurs several times in
    /// an input, its nth occurrence is joined with the nth in each other input.
    void for_each(const Visitor& visit);

private:
    struct Order {
        explicit Order(const Batch& batch) : rows{batch} {}

        std::tuple<Time, Time, Text, Segment> operator()(std::uint32_t row) const {
            return {rows.starts[row], rows.ends[row], rows.cases[row], rows.segment(row)};
        }

        SegmentRows rows;
    };

    void flush_pending();

    std::size_t input_count_;
    std::size_t batch_rows_;
    BatchBuilder pending_{types::table()};
    storage::SortedRows<Order> sorted_;
};

}  // namespace knockon::evaluation
