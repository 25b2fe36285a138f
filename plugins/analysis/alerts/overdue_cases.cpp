#include "overdue_cases.hpp"

#include <fmt/core.h>

#include <cmath>

#include "text/number_text.hpp"

namespace knockon::alerts {
namespace {

/// A deadline is the duration that one case a year, and at most one in this many, would exceed
/// under a power-law tail.
constexpr double min_return_period = 1000;

/// A sample of this size doubles the deadline, since short durations are observed first.
constexpr double small_sample_size = 60;

/// An activity with fewer completions may be a final one.
constexpr std::int64_t min_entered_count = 100;

/// Whether cases regularly end after an activity.
bool is_final_activity(std::int64_t stalled_count, std::int64_t entered_count) {
    constexpr std::int64_t min_stalled_count = 4;
    const double max_share = stalled_count < min_stalled_count ? 0.02 : 0.001;
    return static_cast<double>(stalled_count) > max_share * static_cast<double>(entered_count);
}

/// This many overdue cases of an activity in a week get an alert each; then only powers of two.
constexpr std::int64_t max_individual_alerts = 4;

}  // namespace

OverdueCases::CompletedWait OverdueCases::add_completion(std::string_view id, Symbol activity,
                                                         Time now) {
    advance_to(now);
    CaseState& open_case = cases_.record_event(id, now);
    const CompletedWait wait =
        open_case.activity ? leave_activity(open_case, now) : CompletedWait{};
    if (cases_.get_end_criteria().is_end_event(activity, event_log::Transition::complete)) {
        cases_.erase(id);
    } else {
        enter_activity(open_case, id, activity, now);
    }
    return wait;
}

OverdueCases::CompletedWait OverdueCases::leave_activity(CaseState& open_case, Time now) {
    constexpr double max_wait_count = 10'000;
    const CompletedWait wait{open_case.activity,
                             clock_.compute_working_seconds(open_case.activity_time, now)};
    wait_count_ = std::min(wait_count_ + 1, max_wait_count);
    mean_wait_seconds_ += (wait.working_seconds - mean_wait_seconds_) / wait_count_;

    ActivityState& activity_state = activities_[open_case.activity];
    if (open_case.deadline == never) --activity_state.stalled_count;
    activity_state.baseline.add(open_case.activity_time, now, now, options_);
    statistics::RunningBaseline& baseline = activity_state.baseline;
    if (!baseline.is_stale(clock_.get_revision())) return wait;
    baseline.refit_scale(options_, clock_.get_revision(), [&](Time start, Time end) {
        return clock_.compute_working_seconds(start, end);
    });
    if (!baseline.get_scale()) return wait;
    const double sample_size_factor =
        1 + small_sample_size / static_cast<double>(baseline.get_sample_size());
    const double return_period = std::max(min_return_period, baseline.estimate_annual_count());
    activity_state.max_working_seconds =
        sample_size_factor * baseline.get_scale()->compute_extreme_threshold(return_period);
    return wait;
}

void OverdueCases::enter_activity(CaseState& open_case, std::string_view id, Symbol activity,
                                  Time now) {
    ActivityState& activity_state = activities_[activity];
    ++activity_state.entered_count;
    open_case.activity = activity;
    open_case.activity_time = now;
    if (!activity_state.baseline.get_scale()) {
        open_case.deadline = never;
        ++activity_state.stalled_count;
        return;
    }
    open_case.deadline = clock_.add_scheduled_seconds(now, get_allowed_seconds(activity_state),
                                                      cases_.get_end_criteria().get_timeout());
    if (open_case.timer <= open_case.deadline) return;
    open_case.timer = open_case.deadline;
    timers_.emplace(open_case.timer, id);
}

void OverdueCases::advance_to(Time now) {
    while (!timers_.empty() && timers_.top().first < now) {
        auto [time, id] = timers_.top();
        timers_.pop();
        CaseState* open_case = cases_.find(id);
        if (open_case == nullptr || open_case->timer != time) continue;
        if (open_case->deadline == time) check_deadline(*open_case, id, now);
        open_case->timer = open_case->deadline;
        if (open_case->timer != never) timers_.emplace(open_case->timer, std::move(id));
    }
}

/// Postpones the deadline if the clock has paused, or the threshold has risen, since it was set.
void OverdueCases::check_deadline(CaseState& open_case, const std::string& id, Time now) {
    const double remaining_seconds = get_allowed_seconds(activities_[open_case.activity]) -
                                     clock_.compute_working_seconds(open_case.activity_time, now);
    const Duration remaining_timeout = options_.case_timeout - (now - open_case.activity_time);
    if (remaining_seconds <= 0 || remaining_timeout <= Duration{}) {
        return handle_missed_deadline(open_case, id, now);
    }
    open_case.deadline = clock_.add_scheduled_seconds(now, remaining_seconds, remaining_timeout);
}

/// Two thirds of the bucket are reserved for an activity's first overdue case in a week.
bool OverdueCases::try_take_token(Time now, bool is_first_of_week) {
    constexpr Duration month = std::chrono::days{30};
    constexpr double bucket_months = 10;
    const Seconds elapsed = now - std::exchange(token_time_, now).value_or(now);
    spent_tokens_ = std::max(0.0, spent_tokens_ - options_.overdue_rate * (elapsed / month));
    const double capacity = std::ceil(bucket_months * options_.overdue_rate);
    if (spent_tokens_ + 1 > (is_first_of_week ? capacity : capacity / 3)) return false;
    spent_tokens_ += 1;
    return true;
}

void OverdueCases::handle_missed_deadline(CaseState& open_case, const std::string& id, Time now) {
    open_case.deadline = never;
    ActivityState& activity_state = activities_[open_case.activity];
    if (now >= activity_state.week_end) {
        activity_state.week_end = now + std::chrono::weeks{1};
        activity_state.overdue_this_week = 0;
    }
    // Excludes this week's overdue cases, so that an ongoing jam does not make the activity final.
    const std::int64_t previous_stalled_count =
        activity_state.stalled_count++ - activity_state.overdue_this_week;
    if (activity_state.entered_count < min_entered_count ||
        is_final_activity(previous_stalled_count, activity_state.entered_count)) {
        return;
    }

    const std::int64_t count = ++activity_state.overdue_this_week;
    const bool is_selected =
        count <= max_individual_alerts || std::has_single_bit(static_cast<std::uint64_t>(count));
    if (!is_selected || !try_take_token(now, count == 1)) {
        ++suppressed_count_;
        return;
    }
    const std::string text = fmt::format(
        "Case {} is overdue: nothing for {} after {}{}", id,
        text::format_duration(now - open_case.activity_time), open_case.activity.text(),
        count > 1 ? fmt::format(", like {} within a week", text::format_count(count - 1, "other"))
                  : "");
    alerts_.push_back({.kind = Alert::Kind::overdue,
                       .time = now,
                       .text = text,
                       .start = open_case.activity_time,
                       .case_id = id,
                       .activity = open_case.activity,
                       .overdue_this_week = count});
}

void OverdueCases::restart() {
    cases_ = event_log::OpenCases<CaseState>{cases_.get_end_criteria()};
    timers_ = {};
    for (auto& [activity, activity_state] : activities_) {
        activity_state.week_end = Time::min();
        activity_state.overdue_this_week = 0;
    }
    suppressed_count_ = 0;
    spent_tokens_ = 0;
    token_time_.reset();
}

void OverdueCases::state(Archive& archive) {
    archive(cases_, activities_);
    if (!archive.restoring()) return;
    cases_.for_each_case([&](const std::string& id, const CaseState& open_case) {
        if (open_case.timer != never) timers_.emplace(open_case.timer, id);
    });
}

}  // namespace knockon::alerts
