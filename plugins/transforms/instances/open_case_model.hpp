// Tells a case that is still waiting from one that has ended.
#pragma once

#include <bit>
#include <knockon/segments.hpp>
#include <map>
#include <optional>
#include <vector>

namespace knockon::instances {

/// A steady share of the cases ends after each activity. Where that share rises towards the end of
/// the log, the surplus is still open: normally for one wait's length, and for longer if the next
/// activity has stalled.
class OpenCaseModel final {
public:
    explicit OpenCaseModel(Time log_end) : log_end_{log_end} {}

    /// An instance of `activity` ended at `time`, and `is_last` in its case.
    void add_completion(Symbol activity, Time time, bool is_last) {
        if (activity.id() >= activities_.size()) activities_.resize(activity.id() + 1);
        std::vector<AgeBucket>& buckets = activities_[activity.id()].buckets;
        if (buckets.empty()) buckets.resize(bucket_count);
        AgeBucket& bucket = buckets[find_age_bucket(time)];
        ++bucket.completion_count;
        bucket.last_count += is_last ? 1 : 0;
    }

    /// For a random sample of the cases: `segment` lasted from `start` to `end`.
    void add_route(Segment segment, Time start, Time end) {
        routes_.push_back({segment, find_age_bucket(start), end - start});
    }

    /// Ends the adding.
    void fit();

    /// The activity that a case is waiting for, if it is open. `case_hash` decides which cases are
    /// the open ones, and draws the activity.
    std::optional<Symbol> find_awaited_activity(Symbol last_activity, Time time,
                                                std::uint64_t case_hash) const;

private:
    /// Sixteen for each doubling of the age in microseconds.
    static constexpr std::size_t bucket_count = 64 * 16;

    struct AgeBucket {
        std::uint32_t completion_count = 0;
        std::uint32_t last_count = 0;
    };
    struct Route {
        Segment segment;
        std::size_t age_bucket = 0;
        Duration duration{};
    };
    struct Activity {
        std::vector<AgeBucket> buckets;
        /// If ordinary waits explain the open cases: the earlier routes, by duration.
        std::vector<Route> routes;
        /// Otherwise: how many routes to each successor are missing from the recent ones.
        std::map<std::string_view, double> missing_counts;
        /// Of the cases that end in the buckets below this, `open_share` are open.
        std::size_t open_bucket_count = 0;
        double open_share = 0;
        /// The completions in those buckets over the earlier ones.
        double recent_ratio = 0;
    };

    void fit_awaited_activities();
    static bool are_open_cases_ordinary(const Activity& activity);
    static Duration get_bucket_age(std::size_t bucket) {
        return Duration{((16 + bucket % 16) << bucket / 16) - 16};
    }

    std::size_t find_age_bucket(Time time) const {
        const auto age = static_cast<std::uint64_t>((log_end_ - time).count()) + 16;
        const int exponent = std::bit_width(age) - 5;
        return 16 * exponent + (age >> exponent & 15);
    }

    Time log_end_;
    std::vector<Route> routes_;
    /// By symbol id.
    std::vector<Activity> activities_;
};

}  // namespace knockon::instances
