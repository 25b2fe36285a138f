#include "log_profile.hpp"

#include <fmt/format.h>

#include "event_log/placeholder_time.hpp"
#include "text/number_text.hpp"
#include "time/time_text.hpp"

namespace knockon::profile {
namespace {

std::optional<double> compute_share(std::int64_t part, std::int64_t total) {
    return total > 0 ? std::optional{static_cast<double>(part) / total} : std::nullopt;
}

std::string format_date(Time time) {
    const auto text = time::format_iso_time(time);
    return text.substr(0, text.find('T'));
}

}  // namespace

void LogProfile::add(const Traces& log) {
    case_count_ += log.size();
    event_count_ += log.events.size();
    for (const Symbol activity : log.activities) activities_.intern(activity);
    add_times(log);
    for (const auto trace : log.rows()) {
        add_control_flow(log, trace);
        if (log.lifecycles) add_starts(log, trace);
    }
}

void LogProfile::add_times(const Traces& log) {
    for (const auto event : log.events.rows()) {
        if (!log.times.has(event)) continue;
        const Time time = log.times[event];
        ++timed_event_count_;
        full_hour_count_ +=
            time.time_since_epoch() % std::chrono::hours{1} == Duration::zero() ? 1 : 0;
        std::optional<Time> placeholder;
        for (const Time end : {log.start_times.get(event).value_or(time), time}) {
            if (event_log::resembles_placeholder(end)) {
                placeholder = end;
            } else {
                min_time_ = std::min(min_time_, end);
                max_time_ = std::max(max_time_, end);
            }
        }
        if (placeholder) ++placeholder_days_[floor<std::chrono::days>(*placeholder)];
    }
}

void LogProfile::add_control_flow(const Traces& log, std::size_t trace) {
    const event_log::Sequence sequence = flow_.read_trace(log, trace);
    if (sequence.empty()) {
        ++empty_case_count_;
        return;
    }
    ++variant_counts_[event_log::hash_sequence(sequence)];
    segments_.add(sequence);
    segment_event_count_ += std::ssize(sequence) - 1;

    const std::span<const std::uint32_t> rows = flow_.get_rows();
    for (std::size_t index = 1; index < rows.size(); ++index) {
        const std::uint32_t to = rows[index];
        tie_count_ += log.times.has(to) && log.times[rows[index - 1]] == log.times[to] ? 1 : 0;
    }
}

void LogProfile::add_starts(const Traces& log, std::size_t trace) {
    std::int64_t starts = 0;
    for (const auto event : log.events_of(trace)) {
        starts +=
            lifecycles_.classify_transition(log.lifecycles[event]) == event_log::Transition::start
                ? 1
                : 0;
    }
    if (starts == 0) return;
    const auto pairs = event_log::match_start_events(log, trace, lifecycles_);
    start_count_ += starts;
    unpaired_start_count_ +=
        starts - (std::ssize(pairs) - std::ranges::count(pairs, event_log::no_start));
}

std::vector<Measure> LogProfile::compute_measures(std::int64_t warmup) const {
    const auto make_share_measure = [](std::string_view name, std::int64_t count,
                                       std::int64_t total, const char* detail) {
        return Measure{name, count, compute_share(count, total), total > 0 ? detail : ""};
    };
    const std::vector<Segment> segments = segments_.get_pairs();
    return {{"cases", case_count_},
            make_share_measure("cases without events", empty_case_count_, case_count_, "of cases"),
            {"events", event_count_},
            {"activities", activities_.size()},
            measure_variants(),
            measure_time_span(),
            make_share_measure("tied times", tie_count_,
                               timed_event_count_ > 0 ? segment_event_count_ : 0,
                               "of neighbouring events; the file decides their order"),
            make_share_measure("times on the full hour", full_hour_count_, timed_event_count_,
                               "of events; many suggest dates without a time"),
            measure_placeholders(),
            make_share_measure("unpaired start events", unpaired_start_count_, start_count_,
                               "of start events never complete"),
            {"segments",
             segments.size(),
             {},
             text::format_count(segment_event_count_, "segment event")},
            measure_rare_segments(segments, warmup)};
}

Measure LogProfile::measure_variants() const {
    Measure measure{"variants", variant_counts_.size()};
    std::int64_t most_frequent = 0;
    std::int64_t singleton_count = 0;
    for (const auto& [variant, cases] : variant_counts_) {
        most_frequent = std::max(most_frequent, cases);
        singleton_count += cases == 1 ? 1 : 0;
    }
    if (most_frequent == 0) return measure;
    measure.detail = fmt::format("the commonest has {}; {} with a single case",
                                 text::format_count(most_frequent, "case"),
                                 text::format_integer(singleton_count));
    return measure;
}

Measure LogProfile::measure_time_span() const {
    if (min_time_ > max_time_) return {"time span", {}, {}, "the log has no real times"};
    return {"time span",
            {},
            {},
            fmt::format("{} to {} ({})", format_date(min_time_), format_date(max_time_),
                        text::format_duration(max_time_ - min_time_))};
}

Measure LogProfile::measure_placeholders() const {
    std::int64_t count = 0;
    for (const auto& [day, events] : placeholder_days_) count += events;
    Measure measure{"placeholder dates", count, compute_share(count, timed_event_count_),
                    timed_event_count_ > 0 ? "of events" : ""};
    if (count == 0) return measure;
    const auto most_frequent =
        std::ranges::max_element(placeholder_days_, {}, [](const auto& day) { return day.second; });
    measure.detail +=
        fmt::format(", such as {}; analyses leave them out", format_date(most_frequent->first));
    return measure;
}

Measure LogProfile::measure_rare_segments(std::span<const Segment> segments,
                                          std::int64_t warmup) const {
    std::int64_t rare_count = 0;
    std::int64_t rare_event_count = 0;
    for (const Segment& segment : segments) {
        if (segment.count > warmup) continue;
        ++rare_count;
        rare_event_count += segment.count;
    }
    Measure measure{"segments too rare to score", rare_count,
                    compute_share(rare_count, std::ssize(segments))};
    if (!measure.share) return measure;
    measure.detail =
        fmt::format("of segments occur at most {} times; they hold {:.1f}% of segment events",
                    warmup, 100.0 * rare_event_count / segment_event_count_);
    return measure;
}

}  // namespace knockon::profile
