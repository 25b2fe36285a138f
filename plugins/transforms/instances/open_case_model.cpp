#include "open_case_model.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace knockon::instances {
namespace {

double compute_binomial_log_likelihood(double successes, double trials) {
    const auto compute_term = [trials](double count) {
        return count > 0 ? count * std::log(count / trials) : 0;
    };
    return compute_term(successes) + compute_term(trials - successes);
}

}  // namespace

void OpenCaseModel::fit() {
    constexpr double min_log_likelihood_ratio = 6;
    constexpr double min_recent_share = 0.5;
    for (Activity& activity : activities_) {
        double total = 0;
        double total_last = 0;
        for (const auto [completion_count, last_count] : activity.buckets) {
            total += completion_count;
            total_last += last_count;
        }
        double best = compute_binomial_log_likelihood(total_last, total) + min_log_likelihood_ratio;
        double recent = 0;
        double recent_last = 0;
        for (const auto [index, bucket] : std::views::enumerate(activity.buckets)) {
            recent += bucket.completion_count;
            recent_last += bucket.last_count;
            if (bucket.completion_count == 0 || recent == total) continue;
            const double recent_share = recent_last / recent;
            const double earlier_share = (total_last - recent_last) / (total - recent);
            const double likelihood =
                compute_binomial_log_likelihood(recent_last, recent) +
                compute_binomial_log_likelihood(total_last - recent_last, total - recent);
            // Where most cases end anyway, a rise shows only that a rare continuation has ceased.
            if (likelihood <= best || earlier_share >= min_recent_share ||
                recent_share < earlier_share + 0.1)
                continue;
            best = likelihood;
            activity.open_bucket_count = index + 1;
            activity.recent_ratio = recent / (total - recent);
            activity.open_share = 1 - earlier_share / recent_share;
        }
    }
    fit_awaited_activities();
}

void OpenCaseModel::fit_awaited_activities() {
    std::ranges::sort(routes_, {}, [](const Route& route) {
        return std::pair{route.duration, route.segment.to.text()};
    });
    for (const Route& route : std::exchange(routes_, {})) {
        Activity& activity = activities_[route.segment.from.id()];
        if (activity.open_bucket_count == 0) continue;
        const bool is_recent = route.age_bucket < activity.open_bucket_count;
        activity.missing_counts[route.segment.to.text()] += is_recent ? -1 : activity.recent_ratio;
        if (!is_recent) activity.routes.push_back(route);
    }
    for (Activity& activity : activities_) {
        std::erase_if(activity.missing_counts, [](const auto& entry) { return entry.second <= 0; });
        if (are_open_cases_ordinary(activity)) {
            activity.missing_counts.clear();
        } else {
            activity.routes.clear();
        }
    }
}

/// Whether the earlier durations predict at least half of the open cases.
bool OpenCaseModel::are_open_cases_ordinary(const Activity& activity) {
    if (activity.routes.empty()) return false;
    double predicted_count = 0;
    double open_count = 0;
    for (std::size_t index = 0; index < activity.open_bucket_count; ++index) {
        const auto longer =
            std::ranges::upper_bound(activity.routes, get_bucket_age(index), {}, &Route::duration);
        const double longer_share =
            static_cast<double>(activity.routes.end() - longer) / activity.routes.size();
        predicted_count += activity.buckets[index].completion_count * longer_share;
        open_count += activity.buckets[index].last_count * activity.open_share;
    }
    return predicted_count >= open_count / 2;
}

std::optional<Symbol> OpenCaseModel::find_awaited_activity(Symbol last_activity, Time time,
                                                           std::uint64_t case_hash) const {
    const Activity& activity = activities_[last_activity.id()];
    const double draw = (case_hash * 0x9e3779b97f4a7c15 >> 11) * 0x1p-53 / activity.open_share;
    if (find_age_bucket(time) >= activity.open_bucket_count || draw >= 1) return std::nullopt;

    const std::span<const Route> longer{
        std::ranges::upper_bound(activity.routes, log_end_ - time, {}, &Route::duration),
        activity.routes.end()};
    if (!longer.empty()) return longer[static_cast<std::size_t>(draw * longer.size())].segment.to;

    double remainder = draw * std::ranges::fold_left(std::views::values(activity.missing_counts),
                                                     0.0, std::plus{});
    for (const auto& [successor, count] : activity.missing_counts) {
        remainder -= count;
        if (remainder < 0) return Symbol{successor};
    }
    return std::nullopt;
}

}  // namespace knockon::instances
