#include "event_log/lifecycle.hpp"

#include <strings.h>

#include <algorithm>
#include <tuple>

namespace knockon::event_log {
namespace {

// "Closed" and "Resolved" are states of a ticket, not transitions of an activity.
constexpr std::string_view completion_words[] = {"complete",
                                                 "completed",
                                                 "completion",
                                                 "end",
                                                 "ended",
                                                 "finish",
                                                 "finished",
                                                 "done",
                                                 "stop",
                                                 "stopped",
                                                 "ende",
                                                 "beendet",
                                                 "abgeschlossen",
                                                 "fertig",
                                                 "fin",
                                                 "terminé",
                                                 "finalizado",
                                                 "completado",
                                                 "einde",
                                                 "voltooid",
                                                 "closed.completed",
                                                 "closed.completed.success"};
constexpr std::string_view start_words[] = {"start",
                                            "started",
                                            "begin",
                                            "begun",
                                            "beginn",
                                            "begonnen",
                                            "gestartet",
                                            "début",
                                            "démarré",
                                            "inicio",
                                            "iniciado",
                                            "gestart",
                                            "open.running.inprogress"};
constexpr std::string_view abort_words[] = {"ate_abort", "pi_abort", "abort",     "aborted",
                                            "cancel",    "canceled", "cancelled", "abgebrochen"};

Transition parse_transition(std::string_view text) {
    const auto is_among = [&](std::span<const std::string_view> words) {
        return std::ranges::any_of(words, [&](std::string_view word) {
            return text.size() == word.size() &&
                   strncasecmp(text.data(), word.data(), word.size()) == 0;
        });
    };
    if (text.empty()) return Transition::none;
    if (is_among(completion_words)) return Transition::complete;
    if (is_among(start_words)) return Transition::start;
    return is_among(abort_words) ? Transition::abort : Transition::other;
}

/// A start, a completion or an abort.
struct LifecycleEvent {
    KnockonSymbol activity;
    std::uint32_t row;
    std::string_view instance;
    Transition transition;
    bool is_matched = false;
};

/// Pairs the eligible events of each group first in, first out, and removes them from `events`.
/// `starts` is indexed by the row minus `first_row`.
template <class GetGroup, class IsEligible>
void match_in_order(std::vector<LifecycleEvent>& events, GetGroup get_group, IsEligible is_eligible,
                    std::uint32_t first_row, std::span<std::uint32_t> starts) {
    std::ranges::sort(events, {}, [&](const LifecycleEvent& event) {
        return std::pair{get_group(event), event.row};
    });
    auto oldest = events.begin();  // The earliest start that may be open.
    for (auto event = events.begin(); event != events.end(); ++event) {
        if (get_group(*event) != get_group(*oldest)) oldest = event;
        if (event->transition == Transition::start || !is_eligible(*event)) continue;
        while (oldest < event && (oldest->transition != Transition::start || !is_eligible(*oldest)))
            ++oldest;
        if (oldest == event) continue;
        if (event->transition == Transition::complete) starts[event->row - first_row] = oldest->row;
        event->is_matched = oldest->is_matched = true;
        ++oldest;
    }
    std::erase_if(events, [](const LifecycleEvent& event) { return event.is_matched; });
}

}  // namespace

void LifecycleClassifier::extend_cache(Symbol lifecycle) {
    while (transition_cache_.size() <= lifecycle.id()) {
        transition_cache_.push_back(
            parse_transition(Symbol::from_id(transition_cache_.size()).text()));
    }
}

void LifecycleClassifier::select_completions(const Traces& log, std::size_t trace,
                                             std::vector<std::uint32_t>& rows) {
    if (!log.lifecycles) {
        for (const std::uint32_t row : log.events_of(trace)) rows.push_back(row);
        return;
    }
    const std::size_t initial_size = rows.size();
    bool has_completion = false;
    for (const std::uint32_t row : log.events_of(trace)) {
        const Transition transition = classify_transition(log.lifecycles[row]);
        has_completion |= transition == Transition::complete;
        if (is_completion(transition)) rows.push_back(row);
    }
    if (has_completion) return;
    rows.resize(initial_size);
    for (const std::uint32_t row : log.events_of(trace)) {
        if (!is_running(log, row)) rows.push_back(row);
    }
}

std::vector<std::uint32_t> match_start_events(const Traces& log, std::size_t trace,
                                              LifecycleClassifier& lifecycles) {
    const RowRange rows = log.events_of(trace);
    std::vector<std::uint32_t> starts(rows.size(), no_start);
    if (!log.lifecycles) return starts;

    const Values<Text> instances = log.events.optional<Text>(instance_column);
    std::vector<LifecycleEvent> events;
    events.reserve(rows.size());
    bool has_start = false;
    for (const std::uint32_t row : rows) {
        const Transition transition = lifecycles.classify_transition(log.lifecycles[row]);
        if (transition == Transition::none || transition == Transition::other) continue;
        if (lifecycles.is_running(log, row)) continue;
        has_start |= transition == Transition::start;
        events.push_back({log.activities[row].id(), row,
                          instances.has(row) ? instances[row].view() : "", transition});
    }
    if (!has_start) return starts;

    const auto get_activity = [](const LifecycleEvent& event) { return event.activity; };
    const auto accept_any = [](const LifecycleEvent&) { return true; };
    if (!instances) {
        match_in_order(events, get_activity, accept_any, rows.first, starts);
        return starts;
    }
    const auto get_instance = [](const LifecycleEvent& event) {
        return std::pair{event.activity, event.instance};
    };
    match_in_order(events, get_instance, accept_any, rows.first, starts);
    for (const bool start_lacks_instance : {true, false}) {
        const auto is_eligible = [&](const LifecycleEvent& event) {
            return event.instance.empty() ||
                   (event.transition == Transition::start) != start_lacks_instance;
        };
        match_in_order(events, get_activity, is_eligible, rows.first, starts);
    }
    return starts;
}

}  // namespace knockon::event_log
