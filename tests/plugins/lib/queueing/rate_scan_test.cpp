#include "queueing/rate_scan.hpp"

#include <random>

#include "support/catch.hpp"

namespace knockon::queueing {
namespace {

constexpr std::size_t bin_count = 4000;
constexpr double mean_count = 3;

/// Counts whose variance is `dispersion` times their mean, which is multiplied by `ratio` within
/// `changed`.
std::vector<RateAnomaly> scan_counts(double dispersion, BinRange changed, double ratio,
                                     RateScan::Direction direction) {
    std::mt19937 random{7};
    std::vector<std::uint32_t> counts;
    for (std::size_t bin = 0; bin < bin_count; ++bin) {
        double rate = mean_count * (bin >= changed.begin && bin < changed.end ? ratio : 1);
        if (rate > 0 && dispersion > 1)
            rate = std::gamma_distribution{rate / (dispersion - 1), dispersion - 1}(random);
        counts.push_back(rate > 0 ? std::poisson_distribution{rate}(random) : 0);
    }
    const std::vector<double> expected(bin_count, mean_count);
    return RateScan{counts, expected, BinMask(bin_count), direction, RateScan::Calibration::bulk}
        .find_anomalies(5);
}

TEST_CASE("the rate scan finds the bounds and the ratio of a change in rate") {
    const double ratio = GENERATE(0.0, 0.4, 2.0);
    const auto anomalies = scan_counts(
        1, {1000, 1100}, ratio, ratio < 1 ? RateScan::Direction::drop : RateScan::Direction::rise);
    REQUIRE(anomalies.size() == 1);
    CHECK(anomalies[0].bins.begin == Approx(1000).margin(8));
    CHECK(anomalies[0].bins.end == Approx(1100).margin(8));
    CHECK(anomalies[0].get_ratio() == Approx(ratio).margin(0.2 * ratio + 0.01));
}

TEST_CASE("the rate scan tolerates overdispersed counts, and still finds a long stop") {
    CHECK(scan_counts(10, {}, 1, RateScan::Direction::drop).empty());
    CHECK(scan_counts(10, {2000, 2150}, 0, RateScan::Direction::drop).size() == 1);
}

}  // namespace
}  // namespace knockon::queueing
