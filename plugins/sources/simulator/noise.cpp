#include "noise.hpp"

#include <algorithm>

namespace knockon::simulator {
namespace {

void remove_events(Trace& trace, std::size_t first, std::size_t count) {
    const auto begin = trace.begin() + static_cast<std::ptrdiff_t>(first);
    trace.erase(begin, begin + static_cast<std::ptrdiff_t>(count));
    trace[std::min(first, trace.size() - 1)].noise_kind = NoiseKind::beside_gap;
}

/// Returns 1 to 3, and less than the trace's length.
std::size_t draw_run_length(const Trace& trace, RandomGenerator& random) {
    return 1 + random.draw_index(std::min<std::size_t>(3, trace.size() - 1));
}

void drop_events(Trace& trace, const Noise& noise, RandomGenerator& random) {
    if (trace.size() > 1 && random.draw_bernoulli(noise.missing_head)) {
        remove_events(trace, 0, draw_run_length(trace, random));
    }
    if (trace.size() > 1 && random.draw_bernoulli(noise.missing_tail)) {
        const std::size_t count = draw_run_length(trace, random);
        remove_events(trace, trace.size() - count, count);
    }
    if (trace.size() > 1 && random.draw_bernoulli(noise.missing_episode)) {
        const std::size_t count = draw_run_length(trace, random);
        remove_events(trace, 1 + random.draw_index(trace.size() - count), count);
    }
    for (std::size_t index = trace.size(); index-- > 0 && trace.size() > 1;) {
        if (random.draw_bernoulli(noise.missing_events)) remove_events(trace, index, 1);
    }
}

void swap_neighbours(Trace& trace, RandomGenerator& random) {
    const std::size_t index = random.draw_index(trace.size() - 1);
    std::swap(trace[index], trace[index + 1]);
    std::swap(trace[index].time, trace[index + 1].time);
    trace[index].noise_kind = NoiseKind::swapped;
    trace[index + 1].noise_kind = NoiseKind::swapped;
}

void insert_events(Trace& trace, double share, std::size_t activity_count,
                   RandomGenerator& random) {
    for (std::size_t index = trace.size(); index > 0; --index) {
        if (!random.draw_bernoulli(share)) continue;
        SimulatedEvent extra = trace[index - 1];
        const double next = index < trace.size() ? trace[index].time : extra.time + 60;
        extra.time = random.draw_between(extra.time, next);
        extra.activity = static_cast<Activity>(random.draw_index(activity_count));
        extra.noise_kind = NoiseKind::redundant;
        trace.insert(trace.begin() + static_cast<std::ptrdiff_t>(index), extra);
    }
}

}  // namespace

void add_noise(Trace& trace, const Noise& noise, std::size_t activity_count,
               RandomGenerator& random) {
    drop_events(trace, noise, random);
    if (trace.size() > 1 && random.draw_bernoulli(noise.swapped_order)) {
        swap_neighbours(trace, random);
    }
    insert_events(trace, noise.redundant_events, activity_count, random);
}

}  // namespace knockon::simulator
