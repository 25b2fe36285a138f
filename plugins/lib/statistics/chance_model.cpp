#include "statistics/chance_model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

#include "statistics/lag_search.hpp"

namespace knockon::statistics {
namespace {

std::vector<std::size_t> rank_by_strength(const std::vector<Episode>& episodes) {
    std::vector<std::pair<double, std::size_t>> strengths;
    strengths.reserve(episodes.size());
    for (const Episode& episode : episodes) {
        strengths.emplace_back(episode.strength, strengths.size());
    }
    std::ranges::sort(strengths, std::greater{});
    // Ties get their highest rank: breaking them by time would correlate two segments' selections.
    std::vector<std::size_t> ranks(episodes.size());
    for (std::size_t position = ranks.size(), rank = 0; position-- > 0;) {
        if (position + 1 == ranks.size() || strengths[position].first > strengths[rank].first) {
            rank = position;
        }
        ranks[strengths[position].second] = rank;
    }
    return ranks;
}

/// Time since the first outlier, with each gap of over a year shortened to about four weeks.
/// Otherwise one timestamp in 1970 would make all other outliers appear clustered.
class Timeline final {
public:
    Timeline(const OutlierTimeSeries& segments, WorkingDuration week) {
        std::vector<WorkingDuration> starts;
        for (const SegmentOutliers& segment : segments) {
            starts.insert(starts.end(), segment.starts.begin(), segment.starts.end());
        }
        if (starts.empty()) return;
        std::ranges::sort(starts);
        WorkingDuration skipped = starts.front();
        skipped_from_[starts.front()] = skipped;
        for (std::size_t next = 1; next < starts.size(); ++next) {
            const std::int64_t weeks = (starts[next] - starts[next - 1]) / week;
            if (weeks > 52) skipped_from_[starts[next]] = skipped += (weeks - 4) * week;
        }
        span_ = std::max(span_, to_offset(starts.back()));
    }

    WorkingDuration get_span() const { return span_; }
    WorkingDuration to_offset(WorkingDuration start) const {
        return start - std::prev(skipped_from_.upper_bound(start))->second;
    }

private:
    std::map<WorkingDuration, WorkingDuration> skipped_from_;
    WorkingDuration span_{1};
};

/// Returns a week if `span` has at least eight; else a day if it has eight; else `span / 50`.
WorkingDuration select_shift_step(WorkingDuration span, WorkingDuration week) {
    constexpr int min_step_count = 8;
    const WorkingDuration day =
        std::max(week / (week == std::chrono::weeks{1} ? 7 : 5), WorkingDuration{1});
    if (span >= min_step_count * week) return week;
    return span >= min_step_count * day ? day : std::max(span / 50, WorkingDuration{1});
}

/// Returns, for each segment, the sum of `values` over the other segments at its two activities.
std::vector<double> sum_over_neighbours(const OutlierTimeSeries& segments,
                                        const std::vector<double>& values) {
    std::map<std::uint32_t, double> at_activity;
    for (const auto& [segment, value] : std::views::zip(segments, values)) {
        at_activity[segment.from] += value;
        if (segment.to != segment.from) at_activity[segment.to] += value;
    }
    std::vector<double> sums;
    for (const auto& [segment, own_value] : std::views::zip(segments, values)) {
        const double at_end = segment.to == segment.from ? 0 : at_activity[segment.to] - own_value;
        sums.push_back(at_activity[segment.from] - own_value + at_end);
    }
    return sums;
}

}  // namespace

ChanceModel::ChanceModel(const OutlierTimeSeries& segments, WorkingDuration week)
    : segments_{segments} {
    const Timeline timeline{segments, week};
    span_ = timeline.get_span();
    step_ = select_shift_step(span_, week);
    for (const SegmentOutliers& segment : segments) {
        episodes_.push_back(find_episodes(segment, span_));
        ranks_.push_back(rank_by_strength(episodes_.back()));
        std::vector<WorkingDuration>& onsets = onsets_.emplace_back();
        for (const Episode& episode : episodes_.back()) {
            onsets.push_back(timeline.to_offset(episode.onset));
        }
    }
    compute_test_weights();
}

void ChanceModel::compute_test_weights() {
    constexpr std::size_t max_weight = 50;
    std::vector<double> testable;
    for (std::size_t index = 0; index < segments_.size(); ++index) {
        testable.push_back(episodes_[index].size() >= min_link_count ? 1 : 0);
        weights_.push_back(testable.back() * std::min(segments_[index].starts.size(), max_weight));
    }
    testable_count_ = std::reduce(testable.begin(), testable.end());
    neighbour_counts_ = sum_over_neighbours(segments_, testable);

    const auto sum_weighted = [this](const std::vector<double>& others) {
        return std::inner_product(weights_.begin(), weights_.end(), others.begin(), 0.0);
    };
    const double total = std::reduce(weights_.begin(), weights_.end());
    total_pair_weight_ = total * total - sum_weighted(weights_);
    neighbour_pair_weight_ = sum_weighted(sum_over_neighbours(segments_, weights_));
}

bool ChanceModel::has_common_activity(std::size_t a, std::size_t b) const {
    const SegmentOutliers& first = segments_[a];
    const SegmentOutliers& second = segments_[b];
    return first.from == second.from || first.from == second.to || first.to == second.from ||
           first.to == second.to;
}

Coincidence ChanceModel::test_pair(std::size_t source, std::size_t target,
                                   const std::function<bool(EpisodeLink)>& link_filter) const {
    if (std::min(episodes_[source].size(), episodes_[target].size()) < min_link_count) return {};
    const auto select_onsets = [this](std::size_t segment, std::size_t top_k) {
        Onsets selected;
        selected.reserve(std::min(top_k, episodes_[segment].size()));
        for (std::size_t index = 0; index < episodes_[segment].size(); ++index) {
            if (ranks_[segment][index] >= top_k) continue;
            selected.push_back({onsets_[segment][index], index});
        }
        return selected;
    };
    constexpr std::size_t max_tested_episodes = 1000;
    const std::size_t episode_count =
        std::min(max_tested_episodes, std::max(episodes_[source].size(), episodes_[target].size()));
    LagSearch search{span_, step_, link_filter};
    search.test_all_bands(select_onsets(source, episode_count),
                          select_onsets(target, episode_count));
    // Also tests the strongest episodes alone, whose signal many weak ones would dilute.
    for (const std::size_t top_k : {30, 12}) {
        if (2 * episode_count < 3 * top_k) continue;
        search.test_all_bands(select_onsets(source, top_k), select_onsets(target, top_k));
    }
    Coincidence sampled = std::move(search).take_result();

    // A pair that the sample does not rule out is tested again on all episodes, to count every
    // link.
    constexpr double max_retested_p_value = 0.01;
    if (episode_count < max_tested_episodes || sampled.p_value > max_retested_p_value)
        return sampled;
    LagSearch complete_search{span_, step_, link_filter};
    complete_search.test_all_bands(select_onsets(source, SIZE_MAX),
                                   select_onsets(target, SIZE_MAX));
    Coincidence complete = std::move(complete_search).take_result();
    return complete.p_value <= sampled.p_value ? complete : sampled;
}

double ChanceModel::count_global_tests(std::size_t source, std::size_t target) const {
    const double family =
        has_common_activity(source, target) ? neighbour_pair_weight_ : total_pair_weight_;
    return 2 * std::max(1.0, family / std::max(1.0, weights_[source] * weights_[target]));
}

double ChanceModel::count_local_tests(std::size_t source, std::size_t target,
                                      const std::vector<std::size_t>& pattern_segments) const {
    double partner_count = 0;
    for (const std::size_t segment : pattern_segments) {
        partner_count +=
            has_common_activity(source, target) ? neighbour_counts_[segment] : testable_count_ - 1;
    }
    const double both_directions = 2 * partner_count;
    return 2 * std::max(1.0, both_directions);
}

double compute_binomial_tail(std::size_t successes, std::size_t trials, double probability) {
    if (successes == 0 || probability >= 1) return 1;
    if (successes > trials || probability <= 0) return 0;
    const auto n = static_cast<double>(trials);
    const double logit = std::log(probability / (1 - probability));
    double log_term = n * std::log1p(-probability);
    double tail = 0;
    for (std::size_t count = 1; count <= trials; ++count) {
        const auto k = static_cast<double>(count);
        log_term += std::log((n - k + 1) / k) + logit;
        if (count < successes) continue;
        const double term = std::exp(log_term);
        tail += term;
        if (k > n * probability && term <= tail * 1e-12) break;
    }
    return std::min(tail, 1.0);
}

}  // namespace knockon::statistics
