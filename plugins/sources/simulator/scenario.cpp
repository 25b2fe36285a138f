#include "scenario.hpp"

namespace knockon::simulator {

void CascadeSpec::declare(OptionList& list) {
    list.add("route", route, {"downstream", "upstream", "resource"},
             "Along the control flow, against it, or between non-adjacent segments that share a "
             "resource");
    list.add("length", length, "Working time from its first segment to its last").above(0);
    list.add("segments", segments, "The number of segments; random is 3 or 4")
        .or_word("random")
        .between(1, 1000);
    list.add("recurrences", recurrences, "The number of occurrences; random is 10 to 24")
        .or_word("random")
        .between(1, 1e6);
}

void Noise::declare(OptionList& list) {
    list.add("missing_head", missing_head, "Share of cases that lose their first events")
        .between(0, 1);
    list.add("missing_tail", missing_tail, "Share of cases that lose their last events")
        .between(0, 1);
    list.add("missing_episode", missing_episode, "Share of cases that lose a run of events")
        .between(0, 1);
    list.add("swapped_order", swapped_order, "Share of cases with two adjacent events swapped")
        .between(0, 1);
    list.add("redundant_events", redundant_events, "Share of events followed by a random extra one")
        .between(0, 1);
    list.add("missing_events", missing_events, "Share of events that are lost").between(0, 1);
}

void declare_scripted_options(OptionList& list, Scenario& scenario) {
    list.add("process", scenario.process,
             "Such as \"A, choice(B, C), parallel(D, sequence(E, F)), loop(G, H), I\"; "
             "empty for a random one");

    list.add("waits", scenario.waits, {"normal", "log_normal", "heavy_tailed"},
             "The distribution of segment durations");
    list.add("wait", scenario.wait,
             "The median duration before each activity is 0.5 to 1.5 times this")
        .above(0);
    list.add("seasonality", scenario.seasonality,
             "The amplitude of the arrival rate, relative to its mean")
        .between(0, 0.95);
    list.add("congestion", scenario.congestion,
             "The share of that amplitude that applies to durations")
        .between(0, 1);
    list.add("batch_jitter", scenario.batch_jitter,
             "From 0, periodic releases, to 1, Poisson releases")
        .between(0, 1);

    list.add("cascades", scenario.cascades, "The cascades to plant; [] for none");
    list.add("delayed_share", scenario.delayed_share,
             "Share of the cases that an active cascade delays")
        .between(0, 1);
    list.add("delay", scenario.delay, "The added duration, as a multiple of the segment's median")
        .between(0, 1000);
    scenario.noise.declare(list);
}

}  // namespace knockon::simulator
