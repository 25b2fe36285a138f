// Selects the activities and time windows at which outages are planted into a log.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace knockon::simulator::outages {

using Length = std::chrono::microseconds;
using Timestamp = std::chrono::sys_time<Length>;
using DailyCounts = std::map<std::chrono::sys_days, std::int64_t>;

/// An activity with fewer cases in a typical week is not eligible for a drawn outage.
inline constexpr std::int64_t min_weekly_case_count = 30;

struct ActivityProfile {
    /// A case that repeats the activity counts at most once a week.
    DailyCounts case_counts;
    std::int64_t completion_count = 0;
    /// The completions that are the first of their case.
    std::int64_t initial_count = 0;
};

struct LogProfile {
    std::map<std::string, ActivityProfile> activities;
    DailyCounts event_counts;
};

/// An absent `activity` or `start` is drawn from `seed`.
struct OutageRequest {
    std::optional<std::string> activity;
    std::optional<Timestamp> start;
    Length length = std::chrono::weeks{1};
    std::int64_t seed = 1;
    std::int64_t count = 1;
};

/// Covers [start, end).
struct OutageWindow {
    std::string activity;
    Timestamp start;
    Timestamp end;
};

/// Returns the sum over the days in [first, last).
std::int64_t sum_counts(const DailyCounts& counts, std::chrono::sys_days first,
                        std::chrono::sys_days last);

/// Returns up to `request.count` windows, sorted by start and at least `request.length` apart.
/// Throws std::invalid_argument if the log does not have `request.activity`.
std::vector<OutageWindow> select_windows(const LogProfile& profile, const OutageRequest& request);

}  // namespace knockon::simulator::outages
