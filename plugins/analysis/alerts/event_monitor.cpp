#include "event_monitor.hpp"

#include "event_log/event_rows.hpp"
#include "event_log/known_times.hpp"

namespace knockon::alerts {

void EventMonitor::add_history(const Batch& log) {
    const Traces traces{log};
    for (const std::uint32_t trace : traces.rows()) {
        ++history_case_count_;
        for (const std::uint32_t row : traces.events_of(trace)) {
            const auto transition = lifecycles_.classify_transition(traces.lifecycles[row]);
            if (!traces.times.has(row) || !event_log::is_completion(transition)) continue;
            history_.push_back({traces.times[row], history_case_count_, traces.activities[row]});
        }
    }
    // Retains the latest events.
    constexpr std::ptrdiff_t max_event_count = 2'000'000;
    if (std::ssize(history_) < 2 * max_event_count) return;
    std::ranges::stable_sort(history_, {}, &HistoryEvent::time);
    history_.erase(history_.begin(), history_.end() - max_event_count);
}

void EventMonitor::replay_history() {
    if (history_.empty()) return;
    std::ranges::stable_sort(history_, {}, &HistoryEvent::time);
    const Time median_time = history_[history_.size() / 2].time;
    for (const auto& [time, case_index, activity] : std::exchange(history_, {})) {
        if (abs(time - median_time) > std::chrono::years{30}) continue;  // A placeholder.
        silence_.add_event(time);
        add_completion(std::to_string(case_index), activity, time);
    }
    std::erase_if(alerts_, [](const Alert& alert) { return !alert.is_about_cascade(); });
    overdue_.restart();
    stalls_.restart();
    silence_.restart();
}

void EventMonitor::add_events(const Batch& events) {
    replay_history();
    const event_log::EventRows rows{events};
    const auto stream_times = event_log::get_stream_times(rows.table);
    for (const std::uint32_t row : rows.get_rows()) {
        latest_time_ = stream_times[row];
        silence_.add_event(latest_time_);
        if (event_log::is_completion(lifecycles_.classify_transition(rows.lifecycles[row]))) {
            add_completion(rows.cases[row], rows.activities[row], latest_time_);
        }
    }
    last_batch_wall_time_ = std::chrono::steady_clock::now();
}

void EventMonitor::add_completion(std::string_view case_id, Symbol activity, Time now) {
    clock_.add_event(now);
    const OverdueCases::CompletedWait wait = overdue_.add_completion(case_id, activity, now);
    stalls_.add_completion(activity, now, wait.predecessor, wait.working_seconds);
}

void EventMonitor::transfer_extension(Archive& archive) {
    clock_.transfer_pauses(archive);
    overdue_.transfer_extension(archive);
    archive(stalls_, silence_);
}

}  // namespace knockon::alerts
