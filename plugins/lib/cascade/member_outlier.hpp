// The compact record in which the outliers of a cascade's nodes are spooled.
#pragma once

#include <knockon/batch.hpp>
#include <span>
#include <vector>

#include "schemas/outlier_row.hpp"

namespace knockon::cascade {

/// A hash of a case id, which avoids an id table that grows with the log.
using CaseKey = std::uint64_t;

/// FNV-1a, which is the same on every platform.
inline CaseKey hash_case_id(std::string_view id) {
    CaseKey key = 0xcbf29ce484222325;
    for (const unsigned char byte : id) key = (key ^ byte) * 0x100000001b3;
    return key;
}

struct MemberOutlier {
    CaseKey case_key = 0;
    Time start;
    Time end;
    double score = 1;
    /// Zero if the detector provides no excess.
    Seconds excess{};
};

/// The table "members" of a batch of `types::cascades()`.
class MemberRows final {
public:
    explicit MemberRows(const Batch& batch) : table_{batch.table("members")}, columns_{table_} {}

    /// Returns the outliers sorted by start. Throws `std::runtime_error` if the node has none.
    std::vector<MemberOutlier> read_node_outliers(std::uint32_t node_row) const;

private:
    Table table_;
    schemas::OutlierColumns columns_;
};

/// Returns a node's onset: the first tertile of the starts of `outliers`, which must be sorted by
/// start and not empty.
inline Time compute_onset(std::span<const MemberOutlier> outliers) {
    return outliers[(outliers.size() - 1) / 3].start;
}

}  // namespace knockon::cascade
