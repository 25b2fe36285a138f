// An activity instance on the working clock, as the analysis stores it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>

namespace knockon::queueing {

/// Activities and resources are numbered densely from 0.
inline constexpr std::uint32_t no_index = UINT32_MAX;

struct InstanceRecord {
    static constexpr double never = std::numeric_limits<double>::infinity();

    /// When the case entered the activity's queue. Without a predecessor, when the work started.
    double enabled = 0;
    /// `never` for a censored wait.
    double end = 0;
    /// From start to end; negative where the log has no start time.
    float service = -1;
    /// Depends on the case id only, so that a sample does not depend on the order of the log.
    std::uint32_t case_hash = 0;
    std::uint32_t activity = 0;
    std::uint32_t predecessor = no_index;
    std::uint32_t resource = no_index;
    bool begins_case = false;
    /// Leaves no padding, since records are spooled as bytes.
    std::array<std::uint8_t, 3> unused{};

    bool is_censored() const { return end == never; }
    bool has_predecessor() const { return predecessor != no_index; }
};

/// Takes the instances of one case, in order of end.
using CaseVisitor = std::function<void(std::span<const InstanceRecord>)>;

/// Visits every case of a log. It can be called repeatedly.
using CaseSource = std::function<void(const CaseVisitor&)>;

/// Whether a hash falls into a sample that takes `share` of all hashes.
inline bool is_sampled(std::uint32_t hash, double share) {
    return hash * 0x1p-32 < share;
}

}  // namespace knockon::queueing
