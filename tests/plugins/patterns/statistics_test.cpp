#include <cmath>
#include <random>
#include <set>

#include "chance_test/recurrence.hpp"
#include "statistics/baseline.hpp"
#include "statistics/quantile.hpp"
#include "support/catch.hpp"

namespace knockon::test {
namespace {

using statistics::ChanceModel;
using statistics::OutlierTimeSeries;
using statistics::WorkingDuration;
using std::chrono::days;
using std::chrono::hours;

double draw_uniform(std::mt19937& random) {
    return (static_cast<double>(random()) + 0.5) / 0x1p32;
}

TEST_CASE("the burst test produces fewer false alarms than its bound") {
    std::mt19937 random{1};
    std::vector<double> durations(50'000);
    for (double& duration : durations) duration = 1 / draw_uniform(random);
    const statistics::DurationScale scale{durations};
    statistics::BurstTest test{50'000, 100};
    const auto alarms = std::ranges::count_if(durations, [&](double duration) {
        return test.add(scale.score_duration(duration)).has_value();
    });
    CHECK(scale.score_duration(1e300) <= statistics::DurationScale::compute_max_score(50'000));
    CHECK(alarms > 0);
    CHECK(alarms < 100);
}

TEST_CASE("a burst is reported while it is open, and ends at its last slow entry") {
    statistics::BurstTest test{1000, 0.01};
    std::vector<std::pair<std::size_t, std::size_t>> bursts;
    for (int entry = 0; entry < 1000; ++entry) {
        const bool slow = entry % 2 == 0 && ((entry >= 100 && entry <= 400) || entry / 20 == 25);
        const auto burst = test.add(slow || entry == 800 ? 4 : -0.7);
        if (burst) bursts.emplace_back(burst->first, burst->last);
        if (entry == 110 || entry == 800) {
            CHECK(test.get_current_burst().has_value() == (entry == 110));
        }
    }
    CHECK(bursts == decltype(bursts){{100, 400}, {500, 518}});
}

/// One entry per hour for a year, of which every `stride`-th is sampled.
template <class GetDuration>
statistics::DurationSample make_hourly_sample(GetDuration get_duration, std::int64_t stride = 1) {
    statistics::DurationSample sample{.total_count = 8760, .stride = stride};
    for (std::int64_t hour = 0; hour < sample.total_count; hour += stride) {
        sample.entries.push_back({Time{hours{hour}}, Seconds{get_duration(hour)}});
    }
    return sample;
}

std::ptrdiff_t count_burst_bins(const statistics::DurationSample& sample) {
    const statistics::SegmentBaseline baseline{sample};
    return std::ranges::count(
        baseline.find_burst_bins(baseline.compute_bin_scores(sample.entries), 0.01), true);
}

TEST_CASE("a weekly batch run and seasonality are not bursts, but a long jam is") {
    std::mt19937 random{2};
    const auto make_seasonal_sample = [&random](double factor) {
        return make_hourly_sample([&](std::int64_t hour) {
            const double depth = std::max(0.0, 1 - std::abs(hour - 4000) / 1500.0);
            return (1 + (factor - 1) * depth) * (1 + draw_uniform(random) + draw_uniform(random));
        });
    };
    CHECK(count_burst_bins(
              make_hourly_sample([](std::int64_t hour) { return 168.0 - hour % 168; })) == 0);
    CHECK(count_burst_bins(make_seasonal_sample(1.4)) == 0);
    CHECK(count_burst_bins(make_seasonal_sample(8)) > 1000);
    const statistics::DurationSample long_jam_sample = make_hourly_sample([&](std::int64_t hour) {
        return draw_uniform(random) + (hour >= 3000 && hour < 6000 ? 6005.0 - hour : 1.0);
    });
    CHECK(count_burst_bins(long_jam_sample) == Approx(3000).margin(5));
}

TEST_CASE("a baseline is fitted to negative durations") {
    CHECK(statistics::SegmentBaseline{make_hourly_sample([](std::int64_t) {
              return -5.0;
          })}.get_median() == Seconds{-5});
}

TEST_CASE("compute_quantile interpolates linearly") {
    CHECK(statistics::compute_quantile<double>({40, 10, 30, 20}, 0.5) == 25);
    CHECK(statistics::compute_quantile<double>({40, 10, 30, 20}, 1) == 40);
    CHECK(statistics::compute_quantile<hours>({hours{9}, hours{1}}, 0.25) == hours{3});
}

TEST_CASE("time bins are monotonic and interpolate the entry count") {
    const statistics::TimeBins bins{make_hourly_sample([](std::int64_t) { return 1.0; }, 8)};
    for (int hour = -10; hour < 9000; hour += 7) {
        REQUIRE(bins.find_bin(Time{hours{hour}}) <= bins.find_bin(Time{hours{hour + 7}}));
        REQUIRE(bins.find_bin(Time{hours{hour + 7}}) < bins.size());
    }
    CHECK(bins.count_entries_until(Time{hours{1104}}) -
              bins.count_entries_until(Time{hours{1001}}) ==
          Approx(103).margin(1));
}

TEST_CASE("compute_binomial_tail matches reference values") {
    CHECK(statistics::compute_binomial_tail(8, 10, 0.5) == Approx(56.0 / 1024));
    CHECK(statistics::compute_binomial_tail(20, 20, 0.01) == Approx(1e-40));
    CHECK(statistics::compute_binomial_tail(5001, 10'001, 0.5) == Approx(0.5));
}

/// Eight consecutive segments, to which tests add chains of outliers.
class SyntheticYear final {
public:
    explicit SyntheticYear(unsigned seed) : random_{seed} {
        for (std::uint32_t activity = 0; activity < 8; ++activity) {
            segments_.push_back({activity, activity + 1, {}, {}});
        }
    }

    void add_chain(WorkingDuration start, const std::vector<int>& chain,
                   WorkingDuration lag = hours{6}) {
        for (const int segment : chain) {
            for (int outlier = 0; outlier < 5; ++outlier) {
                segments_[segment].starts.push_back(start + lag * outlier / 8);
            }
            start += lag;
        }
    }

    void add_random_chains(int count, const std::vector<int>& chain,
                           WorkingDuration lag = hours{6}) {
        while (count-- > 0) add_chain(hours{random_() % 8760}, chain, lag);
    }

    /// Each pattern's edges, such as "0>1 1>2". Any two segments may be linked.
    std::set<std::string> find_patterns() {
        for (auto& segment : segments_) std::ranges::sort(segment.starts);
        const ChanceModel model{segments_};
        std::vector<patterns::TestedEdge> edges;
        for (std::size_t pair = 0; pair < 64; ++pair) {
            if (pair / 8 != pair % 8) {
                edges.push_back({pair / 8, pair % 8, model.test_pair(pair / 8, pair % 8)});
            }
        }
        std::set<std::string> found;
        for (patterns::Recurrence& pattern :
             patterns::find_recurrences(edges, segments_, model, {})) {
            std::ranges::sort(pattern.edges, {}, &patterns::TestedEdge::source);
            std::string text;
            for (const patterns::TestedEdge& edge : pattern.edges) {
                text += ' ' + std::to_string(edge.source) + '>' + std::to_string(edge.target);
            }
            found.insert(text.substr(1));
        }
        return found;
    }

private:
    std::mt19937 random_;
    OutlierTimeSeries segments_;
};

using Patterns = std::set<std::string>;

TEST_CASE("a partly observed chain is one pattern without transitive edges") {
    SyntheticYear year{3};
    year.add_random_chains(8, {0, 5, 2, 7});
    year.add_random_chains(5, {0, 5});
    year.add_random_chains(5, {2, 7});
    CHECK(year.find_patterns() == Patterns{"0>5 2>7 5>2"});
}

TEST_CASE("chains with a common segment or edge are separate patterns") {
    SyntheticYear year{4};
    year.add_random_chains(14, {0, 1, 2, 3});
    SECTION("at a segment") {
        year.add_random_chains(12, {5, 4, 3});
        CHECK(year.find_patterns() == Patterns{"0>1 1>2 2>3", "4>3 5>4"});
    }
    SECTION("on an edge") {
        year.add_random_chains(12, {2, 3, 4});
        CHECK(year.find_patterns() == Patterns{"0>1 1>2 2>3", "2>3 3>4"});
    }
    SECTION("in opposite directions") {
        year.add_random_chains(12, {4, 3, 2});
        CHECK(year.find_patterns() == Patterns{"0>1 1>2 2>3", "3>2 4>3"});
    }
}

TEST_CASE("chains with lags of hours and of days are both found") {
    SyntheticYear year{5};
    year.add_random_chains(40, {0, 1, 2}, hours{1});
    for (int month = 0; month < 12; ++month) year.add_chain(days{30 * month}, {7, 6, 5}, days{6});
    CHECK(year.find_patterns() == Patterns{"0>1 1>2", "6>5 7>6"});
}

TEST_CASE("one outlier with a timestamp centuries earlier does not change the patterns") {
    SyntheticYear year{7};
    year.add_random_chains(10, {0, 1});
    year.add_chain(days{-700'000}, {0});
    CHECK(year.find_patterns() == Patterns{"0>1"});
}

TEST_CASE("a weekly periodic chain is not a pattern") {
    SyntheticYear year{6};
    for (int week = 0; week < 52; ++week) year.add_chain(days{7 * week}, {0, 1});
    CHECK(year.find_patterns().empty());
}

TEST_CASE("independent segments rarely produce a pattern") {
    int false_patterns = 0;
    for (unsigned seed = 0; seed < 100; ++seed) {
        SyntheticYear year{seed};
        for (int segment = 0; segment < 8; ++segment) year.add_random_chains(15, {segment});
        false_patterns += year.find_patterns().empty() ? 0 : 1;
    }
    CHECK(false_patterns <= 3);
}

}  // namespace
}  // namespace knockon::test
