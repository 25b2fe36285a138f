#include "simulator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace knockon::simulator {
namespace {

constexpr std::int64_t hour_seconds = 3600;
constexpr std::int64_t office_day_seconds = 8 * hour_seconds;
constexpr double office_share = 40.0 / 168;

/// Independent random streams, so that changing the cascades does not change the process.
enum Stream : std::uint64_t { process_stream, release_stream, cascade_stream, case_stream };

double to_working_seconds(Seconds length, const Scenario& scenario) {
    return length.count() * (scenario.office_hours ? office_share : 1);
}

}  // namespace

Simulator::Simulator(const Scenario& scenario)
    : scenario_{scenario},
      span_{to_working_seconds(scenario.span, scenario)},
      random_(scenario.seed, case_stream) {
    RandomGenerator process_random(scenario.seed, process_stream);
    process_ = scenario.process.empty() ? generate_process(scenario.shape, process_random)
                                        : parse_process(scenario.process);
    create_stations(process_random);
    RandomGenerator releases(scenario.seed, release_stream);
    schedule_releases(releases);
    RandomGenerator cascades(scenario.seed, cascade_stream);
    inject_cascades(cascades);
}

void Simulator::create_stations(RandomGenerator& random) {
    for (const std::string& activity : process_.activities) {
        stations_.push_back(
            {Seconds{scenario_.wait}.count() * random.draw_between(0.5, 1.5), {}, {}});
        for (std::int64_t resource_number = 1; resource_number <= scenario_.resources;
             ++resource_number) {
            resources_.push_back(fmt::format("{} desk {}", activity, resource_number));
        }
    }
}

// Batch activities are late in the process, like payment runs. Cases arrive downstream of one in
// batches, so few of them would fall into a planted cascade's windows.
void Simulator::schedule_releases(RandomGenerator& random) {
    const std::size_t count = std::min<std::size_t>(scenario_.batch_steps, stations_.size());
    std::vector<std::size_t> candidates(std::max(count, stations_.size() / 4));
    std::iota(candidates.begin(), candidates.end(), stations_.size() - candidates.size());
    random.shuffle(std::span{candidates});
    const double period = to_working_seconds(scenario_.batch_period, scenario_);
    constexpr double max_releases = 1e6;
    if (count > 0 && span_ / period > max_releases) {
        throw std::invalid_argument{R"("batch_period" must be at least a millionth of "span")"};
    }
    const double jitter = scenario_.batch_jitter;
    for (const std::size_t index : std::span{candidates}.first(count)) {
        double time = random.draw_between(0, period);
        while (time < 2 * span_) {
            stations_[index].releases.push_back(time);
            time += period * (1 - jitter + jitter * random.draw_exponential());
        }
    }
}

void Simulator::inject_cascades(RandomGenerator& random) {
    std::vector<DirectlyFollowsEdge> edges = find_direct_edges(process_);
    std::erase_if(edges, [this](const DirectlyFollowsEdge& edge) {
        return !stations_[edge.from].releases.empty() || !stations_[edge.to].releases.empty();
    });
    planted_ = plant_cascades(scenario_.cascades, edges, span_, random);

    int specialist_count = 0;
    for (const PlantedCascade& cascade : planted_) {
        std::optional<std::uint32_t> shared_resource;
        if (cascade.route == Route::resource) {
            shared_resource = static_cast<std::uint32_t>(resources_.size());
            resources_.push_back(fmt::format("Specialist {}", ++specialist_count));
        }
        for (const PlantedSegment& segment : cascade.segments) {
            stations_[segment.edge.to].injections.push_back({segment, shared_resource});
        }
    }
}

/// Returns the arrival rate relative to its mean; it has one period over the span.
double Simulator::compute_load(double time) const {
    if (scenario_.seasonality == 0) return 1;
    const double phase = 2 * (time / span_ - std::floor(time / span_)) - 1;
    return 1 + scenario_.seasonality * 4 * phase * (1 - std::abs(phase));
}

double Simulator::draw_duration(const Station& station, double time) {
    const double median =
        station.median_duration * (1 + scenario_.congestion * (compute_load(time) - 1));
    switch (scenario_.waits) {
        case DurationDistribution::normal:
            return median * std::max(0.0, 1 + random_.draw_normal() / 6);
        case DurationDistribution::log_normal:
            return median * compute_portable_exp(0.8 * random_.draw_normal());
        case DurationDistribution::heavy_tailed: break;
    }
    // Log-logistic with shape 2: a power-law tail with no finite variance.
    const double rank = random_.draw_uniform();
    return median * std::sqrt(rank / (1 - rank));
}

Simulator::Token Simulator::execute_activity(Activity activity, Token token) {
    const Station& station = stations_[activity];
    SimulatedEvent event{token.time, activity};
    event.resource = static_cast<std::uint32_t>(activity * scenario_.resources +
                                                random_.draw_index(scenario_.resources));
    if (token.last) event.time += draw_duration(station, token.time);

    constexpr double specialist_share = 0.15;
    for (const auto& [segment, shared_resource] : station.injections) {
        const bool is_delayed = token.last == segment.edge.from &&
                                segment.is_in_window(token.time) &&
                                random_.draw_bernoulli(scenario_.delayed_share);
        if (is_delayed) {
            event.time +=
                station.median_duration * scenario_.delay * random_.draw_between(0.7, 1.3);
        }
        if (shared_resource && (is_delayed || random_.draw_bernoulli(specialist_share))) {
            event.resource = *shared_resource;
        }
    }

    const auto release = std::ranges::lower_bound(station.releases, event.time);
    if (release != station.releases.end()) event.time = *release;
    trace_.push_back(event);
    return {event.time, activity};
}

Simulator::Token Simulator::execute_block(const Block& block, Token token) {
    const std::vector<Block>& children = block.children;
    switch (block.kind) {
        case Block::Kind::activity: return execute_activity(block.activity, token);
        case Block::Kind::choice:
            return execute_block(children[random_.draw_index(children.size())], token);
        case Block::Kind::sequence:
            for (const Block& child : children) token = execute_block(child, token);
            break;
        case Block::Kind::loop:
            token = execute_block(children.front(), token);
            while (random_.draw_bernoulli(repeat_probability)) {
                for (const Block& redo : std::span{children}.subspan(1)) {
                    token = execute_block(redo, token);
                }
                token = execute_block(children.front(), token);
            }
            break;
        case Block::Kind::parallel:
            for (const Token fork = token; const Block& child : children) {
                const Token end = execute_block(child, fork);
                if (end.time >= token.time) token = end;
            }
            break;
    }
    return token;
}

const Trace& Simulator::generate_case() {
    const double mean_gap = span_ / static_cast<double>(scenario_.cases);
    arrival_ += random_.draw_exponential() * mean_gap / compute_load(arrival_);
    trace_.clear();
    execute_block(process_.root, {arrival_, std::nullopt});
    if (!std::ranges::is_sorted(trace_, {}, &SimulatedEvent::time)) {
        std::ranges::stable_sort(trace_, {}, &SimulatedEvent::time);
    }
    if (scenario_.noise.is_enabled()) add_noise(trace_, scenario_.noise, stations_.size(), random_);
    return trace_;
}

std::chrono::sys_seconds Simulator::to_calendar_time(double time) const {
    constexpr std::chrono::sys_days first_monday{std::chrono::year{2024} / 1 / 1};
    const auto working_seconds = static_cast<std::int64_t>(time);
    if (!scenario_.office_hours) return first_monday + std::chrono::seconds{working_seconds};
    const std::int64_t day = working_seconds / office_day_seconds;
    return first_monday + std::chrono::days{day / 5 * 7 + day % 5} +
           std::chrono::seconds{9 * hour_seconds + working_seconds % office_day_seconds};
}

}  // namespace knockon::simulator
