#include "statistics/lag_search.hpp"

#include <algorithm>
#include <cmath>

namespace knockon::statistics {
namespace {

/// Pairs each target with the nearest preceding unpaired source whose lag is in `band`.
template <typename Visitor>
void for_each_link(const Onsets& sources, const Onsets& targets, LagBand band, Visitor visit) {
    std::size_t first_unpaired = 0;
    std::size_t candidate_end = 0;
    for (const Onset& target : targets) {
        while (candidate_end < sources.size() &&
               target.time - sources[candidate_end].time > band.min_lag) {
            ++candidate_end;
        }
        if (candidate_end == first_unpaired ||
            target.time - sources[candidate_end - 1].time > band.max_lag) {
            continue;
        }
        visit(EpisodeLink{sources[candidate_end - 1].episode, target.episode});
        first_unpaired = candidate_end;
    }
}

double count_shifted_links(const Onsets& sources, Onsets targets, LagBand band,
                           CircularTimeline timeline, std::int64_t steps) {
    const WorkingDuration shift =
        timeline.step * ((steps % timeline.steps + timeline.steps) % timeline.steps);
    const auto wrapped =
        std::ranges::lower_bound(targets, timeline.get_length() - shift, {}, &Onset::time);
    std::ranges::rotate(targets, wrapped);
    for (Onset& target : targets) target.time = (target.time + shift) % timeline.get_length();
    double links = 0;
    for_each_link(sources, targets, band, [&links](EpisodeLink) { ++links; });
    return links;
}

double estimate_uniform_links(const Onsets& sources, const Onsets& targets, LagBand band,
                              WorkingDuration span) {
    const double share = 1.0 * (band.max_lag - band.min_lag) / span;
    const auto [min_count, max_count] = std::minmax({sources.size(), targets.size()});
    return static_cast<double>(min_count) *
           (1 - std::pow(1 - share, static_cast<double>(max_count)));
}

/// Returns the larger of the mean link counts over all circular shifts and over the smallest ones.
double estimate_shifted_links(const Onsets& sources, const Onsets& targets, LagBand band,
                              CircularTimeline timeline) {
    constexpr std::int64_t max_shift_count = 52;
    constexpr int near_shift_count = 3;
    // A shift of at most `band.max_lag` would preserve the observed links.
    const std::int64_t min_steps = band.max_lag / timeline.step + 1;
    const auto count_links = [&](std::int64_t steps) {
        return count_shifted_links(sources, targets, band, timeline, steps);
    };

    // The first two links among these few shifts are discounted as noise, not common seasonality.
    double near_link_count = -2;
    for (std::int64_t steps = min_steps; steps < min_steps + near_shift_count; ++steps) {
        near_link_count += count_links(steps) + count_links(-steps);
    }
    double total_link_count = 0;
    double shift_count = 0;
    const std::int64_t stride = (timeline.steps / max_shift_count) | 1;
    for (std::int64_t steps = min_steps; steps <= timeline.steps - min_steps; steps += stride) {
        total_link_count += count_links(steps);
        ++shift_count;
    }
    return std::max(near_link_count / (2 * near_shift_count),
                    total_link_count / std::max(shift_count, 1.0));
}

}  // namespace

// The maximum lag starts at half the mean distance between episodes and halves at each level. Each
// level has a band from zero, for variable lags; the first levels also have one from a third of the
// maximum, for constant lags.
void LagSearch::test_all_bands(const Onsets& sources, const Onsets& targets) {
    constexpr int band_level_count = 9;
    constexpr int narrow_band_count = 3;
    const auto [min_count, max_count] = std::minmax({std::ssize(sources), std::ssize(targets)});
    if (min_count < std::ptrdiff_t{ChanceModel::min_link_count}) return;
    WorkingDuration max_lag = span_ / max_count;
    for (int level = 0; level < band_level_count; ++level) {
        max_lag /= 2;
        test_band(sources, targets, {WorkingDuration{0}, max_lag});
        if (level < narrow_band_count) test_band(sources, targets, {max_lag / 3, max_lag});
    }
}

Coincidence LagSearch::take_result() && {
    best_.p_value = std::min(1.0, best_.p_value * std::max(tested_band_count_, 1));
    return std::move(best_);
}

void LagSearch::test_band(const Onsets& sources, const Onsets& targets, LagBand band) {
    ++tested_band_count_;
    links_.clear();
    for_each_link(sources, targets, band, [this](EpisodeLink link) { links_.push_back(link); });
    // `link_filter_` is expensive, and most bands have too few links without it.
    if (link_filter_ && links_.size() >= ChanceModel::min_link_count) {
        std::erase_if(links_, [this](EpisodeLink link) { return !link_filter_(link); });
    }
    if (links_.size() < ChanceModel::min_link_count) return;

    const std::size_t trials = std::min(sources.size(), targets.size());
    const auto compute_p_value = [&](double expected) {
        return compute_binomial_tail(links_.size(), trials, expected / static_cast<double>(trials));
    };
    // Shifting can only raise the expectation, so most bands are rejected without it.
    const double uniform_expectation = estimate_uniform_links(sources, targets, band, span_);
    constexpr double max_candidate_p_value = 0.01;
    const double min_p_value = compute_p_value(uniform_expectation);
    if (min_p_value >= best_.p_value) return;
    const double expected =
        min_p_value > max_candidate_p_value
            ? uniform_expectation
            : std::max(uniform_expectation,
                       estimate_shifted_links(sources, targets, band, timeline_));
    const double p = compute_p_value(expected);
    if (p < best_.p_value) best_ = {links_, expected, p};
}

}  // namespace knockon::statistics
