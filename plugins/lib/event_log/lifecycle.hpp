// Classifies lifecycle values, and selects the events that represent activity instances.
#pragma once

#include <knockon/log.hpp>
#include <vector>

namespace knockon::event_log {

/// `abort` ends a started instance without completing it.
enum class Transition : std::uint8_t { none, start, complete, other, abort };

/// The XES attribute that tells apart the executions of one activity. A stage that calls
/// `match_start_events` requests it as text.
inline constexpr const char* instance_column = "concept:instance";

/// An event with no lifecycle value counts as a completion.
inline bool is_completion(Transition transition) {
    return transition == Transition::complete || transition == Transition::none;
}

class LifecycleClassifier final {
public:
    /// Case-insensitive. Recognizes the XES transitions and synonyms such as "Completed".
    Transition classify_transition(Symbol lifecycle) {
        if (lifecycle.id() >= transition_cache_.size()) extend_cache(lifecycle);
        return transition_cache_[lifecycle.id()];
    }

    /// Whether the event is an activity that has a start time but no end yet. Readers write it as a
    /// `start` event whose `start_time` equals its `time`.
    bool is_running(const Traces& log, std::uint32_t row) {
        return log.start_times.has(row) && log.start_times[row] == log.times[row] &&
               classify_transition(log.lifecycles[row]) == Transition::start;
    }

    /// Appends the rows that `lifecycle = "auto"` selects from a trace: its `complete` events and
    /// those with no lifecycle value or, if none is `complete`, every event that is not running.
    void select_completions(const Traces& log, std::size_t trace, std::vector<std::uint32_t>& rows);

private:
    void extend_cache(Symbol lifecycle);

    std::vector<Transition> transition_cache_{Transition::none};
};

/// Marks an event with no matching start event.
inline constexpr std::uint32_t no_start = UINT32_MAX;

/// For each event of a trace, the row of the `start` event that it completes, or `no_start`. A
/// completion or an abort ends the oldest open start of its activity and `instance_column` value.
/// An event without that value matches any instance.
std::vector<std::uint32_t> match_start_events(const Traces& log, std::size_t trace,
                                              LifecycleClassifier& lifecycles);

}  // namespace knockon::event_log
