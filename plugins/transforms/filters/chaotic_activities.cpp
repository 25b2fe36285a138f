#include "chaotic_activities.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "event_log/pair_table.hpp"

namespace knockon::filters {
namespace {

/// Sums of n log n use fixed point, so that incremental updates accumulate no rounding error.
constexpr double fixed_point_scale = 1 << 24;

std::int64_t compute_n_log_n(std::int64_t count) {
    return count == 0 ? 0 : std::llround(count * std::log2(count) * fixed_point_scale);
}

/// The variants as one linked list, so that removing an activity is linear in its event count.
class LinkedLog final {
public:
    explicit LinkedLog(const event_log::Variants& log) {
        const std::size_t links = log.get_total_length() + log.size() + 1;
        if (links > UINT32_MAX) {
            throw std::runtime_error{
                "the log's variants have over four billion events; select a "
                "subset of the cases with case_filter"};
        }
        for (std::size_t variant = 0; variant < log.size(); ++variant) {
            for (const Activity activity : log[variant]) {
                boundary_ = std::max(boundary_, activity + 1);
            }
        }
        activities_.resize(boundary_ + 1);
        links_.reserve(links);
        links_.push_back({boundary_, 0, 1, 0});
        for (std::size_t variant = 0; variant < log.size(); ++variant) {
            case_counts_.push_back(log.get_case_count(variant));
            for (const Activity activity : log[variant]) append_event(activity);
            append_event(boundary_);
        }
        pairs_.for_each([&](Activity from, Activity to, std::int64_t count) {
            activities_[from].pair_sum += compute_n_log_n(count);
            activities_[to].pair_sum += compute_n_log_n(count);
        });
    }

    Activity get_activity_count() const { return boundary_; }

    /// The entropy of the predecessors plus that of the successors; 0 for a removed activity.
    double compute_entropy(Activity activity) const {
        const ActivityState& activity_state = activities_[activity];
        if (activity_state.events == 0) return 0;
        return (2 * compute_n_log_n(activity_state.events) - activity_state.pair_sum) /
               fixed_point_scale / activity_state.events;
    }

    void remove_activity(Activity activity) {
        for (const std::uint32_t index : activities_[activity].links) {
            const Link link = links_[index];
            const Activity before = links_[link.previous].activity;
            const Activity after = links_[link.next].activity;
            const std::int64_t cases = case_counts_[link.variant];
            update_pair_count(before, activity, -cases);
            update_pair_count(activity, after, -cases);
            update_pair_count(before, after, cases);
            links_[link.previous].next = link.next;
            links_[link.next].previous = link.previous;
        }
        activities_[activity] = {};
    }

private:
    struct Link {
        Activity activity;
        std::uint32_t previous;
        std::uint32_t next;
        std::uint32_t variant;
    };

    struct ActivityState {
        std::vector<std::uint32_t> links;
        std::int64_t events = 0;
        std::int64_t pair_sum = 0;  ///< n log n over its incoming and outgoing pairs.
    };

    /// Appends to the last variant.
    void append_event(Activity activity) {
        const auto index = static_cast<std::uint32_t>(links_.size());
        const auto variant = static_cast<std::uint32_t>(case_counts_.size() - 1);
        pairs_.at(links_.back().activity, activity) += case_counts_.back();
        links_.push_back({activity, index - 1, index + 1, variant});
        activities_[activity].links.push_back(index);
        activities_[activity].events += case_counts_.back();
    }

    void update_pair_count(Activity from, Activity to, std::int64_t delta) {
        std::int64_t& count = pairs_.at(from, to);
        const std::int64_t sum_delta = compute_n_log_n(count + delta) - compute_n_log_n(count);
        count += delta;
        activities_[from].pair_sum += sum_delta;
        activities_[to].pair_sum += sum_delta;
    }

    Activity boundary_ = 0;  ///< The artificial start and end activity between traces.
    std::vector<Link> links_;
    std::vector<std::int64_t> case_counts_;  ///< By variant.
    std::vector<ActivityState> activities_;
    event_log::PairTable<std::int64_t> pairs_;
};

}  // namespace

void ChaoticActivities::fit() {
    LinkedLog log{log_};
    log_ = {};
    const std::int64_t activities = log.get_activity_count();
    removal_entropies_.resize(activities);
    const auto removal_count =
        std::min<std::int64_t>(std::llround(share_ * activities), activities - 2);
    for (std::int64_t removed = 0; removed < removal_count; ++removed) {
        Activity max_activity = 0;
        double max_entropy = 0;
        for (Activity activity = 0; activity < activities; ++activity) {
            const double entropy = log.compute_entropy(activity);
            if (entropy <= max_entropy) continue;
            max_activity = activity;
            max_entropy = entropy;
        }
        if (max_entropy == 0) break;
        removal_entropies_[max_activity] = max_entropy;
        log.remove_activity(max_activity);
    }
}

void ChaoticActivities::classify_trace(Sequence trace, FilterDecision& decision) {
    for (std::size_t position = 0; position < trace.size(); ++position) {
        if (const auto entropy = removal_entropies_[trace[position]]) {
            decision.events.push_back(
                {.reason = "chaotic activity", .position = position, .measure = entropy});
        }
    }
}

}  // namespace knockon::filters
