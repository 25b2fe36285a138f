#include "cascade/delay_impact.hpp"

#include <algorithm>

namespace knockon::cascade {

ImpactAccumulator& ImpactAccumulator::add(std::span<const MemberOutlier> outliers) {
    impact_.outlier_count += std::ssize(outliers);
    for (const MemberOutlier& outlier : outliers) {
        case_keys_.push_back(outlier.case_key);
        impact_.excess += outlier.excess;
        impact_.start = std::min(impact_.start, outlier.start);
        impact_.last_start = std::max(impact_.last_start, outlier.start);
        impact_.end = std::max(impact_.end, outlier.end);
    }
    return *this;
}

DelayImpact ImpactAccumulator::compute_total() {
    std::ranges::sort(case_keys_);
    case_keys_.erase(std::ranges::unique(case_keys_).begin(), case_keys_.end());
    impact_.case_count = std::ssize(case_keys_);
    return impact_;
}

}  // namespace knockon::cascade
