#include "planting.hpp"

#include <algorithm>
#include <optional>
#include <ranges>
#include <stdexcept>

namespace knockon::simulator {
namespace {

using Chain = std::vector<DirectlyFollowsEdge>;

bool shares_activity(const DirectlyFollowsEdge& a, const DirectlyFollowsEdge& b) {
    return a.from == b.from || a.from == b.to || a.to == b.from || a.to == b.to;
}

bool can_follow(const Chain& chain, const DirectlyFollowsEdge& next, Route route) {
    const auto shares_activity_with_next = [&](const DirectlyFollowsEdge& earlier) {
        return shares_activity(earlier, next);
    };
    if (chain.empty()) return true;
    if (route == Route::resource) return std::ranges::none_of(chain, shares_activity_with_next);
    return route == Route::downstream ? chain.back().to == next.from : chain.back().from == next.to;
}

/// Moves a random chain out of `available`. Returns nullopt if no edge can extend the chain.
std::optional<Chain> draw_chain(const CascadeSpec& spec, Chain& available,
                                RandomGenerator& random) {
    const std::size_t length = spec.segments.value_or(3 + random.draw_index(2));
    random.shuffle(std::span{available});
    Chain chain;
    while (chain.size() < length) {
        const auto next = std::ranges::find_if(available, [&](const DirectlyFollowsEdge& edge) {
            return can_follow(chain, edge, spec.route);
        });
        if (next == available.end()) return std::nullopt;
        chain.push_back(*next);
        available.erase(next);
    }
    return chain;
}

std::vector<Chain> draw_chains(const std::vector<CascadeSpec>& specs, const Chain& edges,
                               RandomGenerator& random) {
    constexpr int max_attempts = 10'000;
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        Chain available = edges;
        std::vector<Chain> chains;
        for (const CascadeSpec& spec : specs) {
            auto chain = draw_chain(spec, available, random);
            if (!chain) break;
            chains.push_back(std::move(*chain));
        }
        if (chains.size() == specs.size()) return chains;
    }
    throw std::invalid_argument{
        "the process has too few consecutive frequent segments for the planted cascades; increase "
        "\"steps\", request fewer or shorter \"cascades\", or set cascades = []"};
}

/// Draws one start in each equal interval of `span`, so that recurrences seldom overlap.
std::vector<double> draw_starts(const CascadeSpec& spec, double span, RandomGenerator& random) {
    const std::size_t count = spec.recurrences.value_or(10 + random.draw_index(15));
    const double interval = span / static_cast<double>(count);
    const double slack = std::max(interval - Seconds{spec.length}.count(), interval / 2);
    std::vector<double> starts;
    starts.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        starts.push_back(interval * static_cast<double>(index) + random.draw_between(0, slack));
    }
    return starts;
}

PlantedCascade schedule_cascade(const CascadeSpec& spec, const Chain& chain, double span,
                                RandomGenerator& random) {
    const double lag = Seconds{spec.length}.count() / static_cast<double>(chain.size());
    std::vector<double> window_starts = draw_starts(spec, span, random);
    PlantedCascade cascade{spec.route, {}};
    for (const DirectlyFollowsEdge& edge : chain) {
        cascade.segments.push_back({edge, window_starts, lag});
        std::ranges::sort(cascade.segments.back().window_starts);
        for (double& window_start : window_starts) {
            window_start += lag * random.draw_between(0.75, 1.25);
        }
    }
    return cascade;
}

}  // namespace

bool PlantedSegment::is_in_window(double time) const {
    const auto after = std::ranges::upper_bound(window_starts, time);
    return after != window_starts.begin() && time - *std::prev(after) < window_length;
}

std::vector<PlantedCascade> plant_cascades(const std::vector<CascadeSpec>& specs,
                                           const std::vector<DirectlyFollowsEdge>& edges,
                                           double span, RandomGenerator& random) {
    constexpr double min_case_share = 0.4;
    Chain frequent_edges = edges;
    std::erase_if(frequent_edges,
                  [](const DirectlyFollowsEdge& edge) { return edge.share < min_case_share; });
    const std::vector<Chain> chains = draw_chains(specs, frequent_edges, random);

    std::vector<PlantedCascade> cascades;
    for (const auto& [spec, chain] : std::views::zip(specs, chains)) {
        cascades.push_back(schedule_cascade(spec, chain, span, random));
    }
    return cascades;
}

}  // namespace knockon::simulator
