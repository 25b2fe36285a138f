#include "queueing/expected_counts.hpp"

#include <cmath>

#include "statistics/quantile.hpp"

namespace knockon::queueing {
namespace {

struct RateSum {
    double count = 0;
    double exposure = 0;

    double get_rate() const { return exposure > 0 ? count / exposure : 0; }
    void add(RateSum other) {
        count += other.count;
        exposure += other.exposure;
    }
};

/// Exact up to a backlog of 8, then six buckets for each doubling.
std::uint8_t find_backlog_bucket(double backlog) {
    return static_cast<std::uint8_t>(backlog <= 8 ? backlog : 8 + 6 * std::log2(backlog / 8));
}

/// Isotonic regression by pooling adjacent violators. The last buckets are pooled until they hold
/// `min_last_count`, since their rate is extrapolated.
std::vector<double> fit_isotonic_rates(std::span<const RateSum> buckets, double min_last_count) {
    struct Pool {
        RateSum sum;
        std::size_t first_bucket;
    };
    std::vector<Pool> pools;
    const auto merge_last_pools = [&pools] {
        pools[pools.size() - 2].sum.add(pools.back().sum);
        pools.pop_back();
    };
    for (const auto [index, bucket] : std::views::enumerate(buckets)) {
        if (bucket.exposure <= 0) continue;
        pools.push_back({bucket, static_cast<std::size_t>(index)});
        while (pools.size() > 1 &&
               pools[pools.size() - 2].sum.get_rate() > pools.back().sum.get_rate()) {
            merge_last_pools();
        }
    }
    while (pools.size() > 1 && pools.back().sum.count < min_last_count) merge_last_pools();

    std::vector<double> rates(buckets.size());
    for (const Pool& pool : pools) {
        std::fill(rates.begin() + pool.first_bucket, rates.end(), pool.sum.get_rate());
    }
    return rates;
}

/// The factor of each slot, shrunk towards 1 as far as Poisson noise explains their differences.
std::vector<double> fit_profile(std::span<const std::uint32_t> counts,
                                std::span<const double> expected,
                                std::span<const std::uint16_t> slots, const BinMask& excluded,
                                BinRange bins) {
    std::vector<RateSum> sums(std::ranges::max(slots) + 1);
    for (const std::size_t bin : bins.get_bins()) {
        if (!excluded[bin]) sums[slots[bin]].add({static_cast<double>(counts[bin]), expected[bin]});
    }
    double excess_chi_square = 0;
    double total_exposure = 0;
    for (const auto [count, exposure] : sums) {
        if (exposure <= 0) continue;
        excess_chi_square += (count - exposure) * (count - exposure) / exposure - 1;
        total_exposure += exposure;
    }
    std::vector<double> factors(sums.size(), 1);
    if (excess_chi_square <= 0) return factors;

    const double prior_count = total_exposure / excess_chi_square;
    for (auto [factor, sum] : std::views::zip(factors, sums)) {
        factor = (sum.count + prior_count) / (sum.exposure + prior_count);
    }
    return factors;
}

}  // namespace

void fit_expected_departures(const QueueSeries& series, std::span<const std::uint16_t> slots,
                             const BinMask& excluded, BinRange regime, std::size_t lag_bin_count,
                             std::span<double> expected) {
    std::vector<std::uint8_t> buckets(series.grid.size());
    double due_count = 0;
    for (std::size_t bin = 0; bin < regime.end; ++bin) {
        if (bin >= lag_bin_count) due_count += series.arrivals[bin - lag_bin_count];
        buckets[bin] = find_backlog_bucket(std::max(due_count, 0.0));
        due_count -= series.departures[bin];
    }

    const double min_last_count = std::max(40.0, 0.02 * regime.sum(series.departures));
    std::vector<double> profile(std::ranges::max(slots) + 1, 1);
    for (int iteration = 0; iteration < 2; ++iteration) {
        std::vector<RateSum> sums(std::ranges::max(buckets) + 1);
        for (const std::size_t bin : regime.get_bins()) {
            if (excluded[bin]) continue;
            sums[buckets[bin]].add(
                {static_cast<double>(series.departures[bin]), profile[slots[bin]]});
        }
        const std::vector<double> rates = fit_isotonic_rates(sums, min_last_count);
        for (const std::size_t bin : regime.get_bins()) expected[bin] = rates[buckets[bin]];
        profile = fit_profile(series.departures, expected, slots, excluded, regime);
    }
    for (const std::size_t bin : regime.get_bins()) expected[bin] *= profile[slots[bin]];
}

std::vector<double> fit_expected_arrivals(std::span<const std::uint32_t> counts,
                                          std::span<const std::uint16_t> slots,
                                          const BinMask& excluded) {
    constexpr std::size_t max_block_count = 64;
    constexpr std::size_t median_radius = 5;
    const std::size_t block_size = counts.size() / max_block_count + 1;
    const BinRange all_bins{0, counts.size()};

    std::vector<double> expected(counts.size(), all_bins.sum(counts) / counts.size());
    const std::vector<double> profile = fit_profile(counts, expected, slots, excluded, all_bins);
    std::vector<RateSum> blocks((counts.size() - 1) / block_size + 1);
    for (const std::size_t bin : all_bins.get_bins()) {
        if (excluded[bin]) continue;
        blocks[bin / block_size].add({static_cast<double>(counts[bin]), profile[slots[bin]]});
    }
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        // A running median keeps a step, so a lasting rise in demand is no surge.
        const BinRange neighbors{block - std::min(block, median_radius),
                                 std::min(blocks.size(), block + median_radius + 1)};
        std::vector<double> rates;
        for (const RateSum& neighbor : neighbors.slice(blocks)) {
            if (neighbor.exposure > 0) rates.push_back(neighbor.get_rate());
        }
        const double rate = rates.empty() ? 0 : statistics::compute_quantile(std::move(rates), 0.5);
        const BinRange bins{block * block_size, std::min(counts.size(), (block + 1) * block_size)};
        for (const std::size_t bin : bins.get_bins()) expected[bin] = rate * profile[slots[bin]];
    }
    return expected;
}

}  // namespace knockon::queueing
