#include "window_selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "random.hpp"

namespace knockon::simulator::outages {
namespace {

using std::chrono::days;
using std::chrono::sys_days;
using std::chrono::weeks;

struct Candidate {
    std::string activity;
    std::vector<Timestamp> starts;
};

/// Returns the median over the week from `day` and the four on each side that the log covers.
std::int64_t compute_typical_weekly_count(const LogProfile& profile,
                                          const ActivityProfile& activity, sys_days day) {
    std::vector<std::int64_t> counts;
    for (int offset = -4; offset <= 4; ++offset) {
        const sys_days first = day + weeks{offset};
        if (first < profile.event_counts.begin()->first) continue;
        if (first + days{6} > profile.event_counts.rbegin()->first) break;
        counts.push_back(sum_counts(activity.case_counts, first, first + weeks{1}));
    }
    if (counts.empty()) return 0;
    std::ranges::sort(counts);
    return counts[(counts.size() - 1) / 2];
}

/// A drawn start is noon of a day on which the activity runs, so that the log shows the date.
std::vector<Timestamp> find_eligible_starts(const LogProfile& profile,
                                            const ActivityProfile& activity,
                                            const OutageRequest& request) {
    if (request.start) {
        const sys_days day = std::chrono::floor<days>(*request.start);
        if (compute_typical_weekly_count(profile, activity, day) < min_weekly_case_count) return {};
        return {*request.start};
    }
    std::vector<Timestamp> starts;
    for (const auto& [day, case_count] : activity.case_counts) {
        if (day - weeks{1} < profile.event_counts.begin()->first) continue;
        if (day + request.length + weeks{1} > profile.event_counts.rbegin()->first) break;
        const std::int64_t weekly_count = compute_typical_weekly_count(profile, activity, day);
        if (weekly_count >= min_weekly_case_count && 14 * case_count >= weekly_count) {
            starts.push_back(day + std::chrono::hours{12});
        }
    }
    return starts;
}

std::vector<Candidate> find_candidates(const LogProfile& profile, const OutageRequest& request) {
    if (request.activity && request.start) return {{*request.activity, {*request.start}}};
    std::vector<Candidate> candidates;
    for (const auto& [name, activity] : profile.activities) {
        // The tolerance of 5% is for cases whose first events precede the log.
        const bool is_initial = 20 * activity.initial_count > activity.completion_count;
        if (request.activity ? name != *request.activity : is_initial) continue;
        candidates.push_back({name, find_eligible_starts(profile, activity, request)});
    }
    return candidates;
}

void require_known_activity(const LogProfile& profile, const std::string& activity) {
    if (profile.activities.contains(activity)) return;
    std::string names;
    for (const std::string& name : std::views::keys(profile.activities)) {
        names += fmt::format(R"({}"{}")", names.empty() ? "" : ", ", name);
    }
    throw std::invalid_argument{fmt::format(R"(the log has no activity "{}"; it has {})", activity,
                                            names.empty() ? "none" : names)};
}

}  // namespace

std::int64_t sum_counts(const DailyCounts& counts, sys_days first, sys_days last) {
    const std::ranges::subrange entries{counts.lower_bound(first), counts.lower_bound(last)};
    return std::ranges::fold_left(std::views::values(entries), std::int64_t{0}, std::plus{});
}

std::vector<OutageWindow> select_windows(const LogProfile& profile, const OutageRequest& request) {
    if (request.activity) require_known_activity(profile, *request.activity);
    std::vector<Candidate> candidates = find_candidates(profile, request);
    RandomGenerator random(request.seed, 0);
    std::vector<OutageWindow> windows;
    while (std::ssize(windows) < request.count) {
        std::erase_if(candidates, [](const Candidate& entry) { return entry.starts.empty(); });
        if (candidates.empty()) break;
        const Candidate& selected = candidates[random.draw_index(candidates.size())];
        const Timestamp start = selected.starts[random.draw_index(selected.starts.size())];
        windows.push_back({selected.activity, start, start + request.length});
        for (Candidate& candidate : candidates) {
            std::erase_if(candidate.starts, [&](Timestamp other) {
                return std::chrono::abs(other - start) < 2 * request.length;
            });
        }
    }
    std::ranges::sort(windows, {}, &OutageWindow::start);
    return windows;
}

}  // namespace knockon::simulator::outages
