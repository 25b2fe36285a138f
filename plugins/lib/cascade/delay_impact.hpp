#pragma once

#include <knockon/builder.hpp>

#include "cascade/member_outlier.hpp"

namespace knockon::cascade {

/// The case count, time range and total excess of a set of outliers.
struct DelayImpact {
    std::int64_t outlier_count = 0;
    std::int64_t case_count = 0;
    Seconds excess{};
    Time start = Time::max();
    Time last_start = Time::min();
    Time end = Time::min();

    void write_columns(TableBuilder::Row row) const {
        row.set("cases", case_count).set("excess", excess).set("start", start).set("end", end);
    }
};

/// Accumulates a `DelayImpact`. A case with several outliers counts once.
class ImpactAccumulator final {
public:
    ImpactAccumulator& add(std::span<const MemberOutlier> outliers);
    DelayImpact compute_total();

private:
    DelayImpact impact_;
    std::vector<CaseKey> case_keys_;
};

}  // namespace knockon::cascade
