#include "cascade/member_outlier.hpp"

#include <algorithm>

namespace knockon::cascade {

std::vector<MemberOutlier> MemberRows::read_node_outliers(std::uint32_t node_row) const {
    const RowRange rows = table_.rows_of(node_row);
    if (rows.empty()) {
        throw std::runtime_error{"a cascade node has no rows in the table \"members\""};
    }
    std::vector<MemberOutlier> outliers;
    outliers.reserve(rows.size());
    for (const std::uint32_t row : rows) {
        outliers.push_back({hash_case_id(columns_.cases[row]), columns_.starts[row],
                            columns_.ends[row], columns_.scores.get(row).value_or(1),
                            Seconds{columns_.excess[row]}});
    }
    std::ranges::stable_sort(outliers, {}, &MemberOutlier::start);
    return outliers;
}

}  // namespace knockon::cascade
