#include "disruption_text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

#include "text/number_text.hpp"
#include "time/local_time_text.hpp"

namespace knockon::findings {
namespace {

std::string format_subject(const Disruption& cause) {
    return cause.is_process_wide ? "The whole process" : std::string{cause.activity.text()};
}

/// "from Tue 4 Mar 2025 09:10 to Thu 6 Mar 14:00", or "17 times from 4 Jan 2025 to 9 Dec 2025".
std::string format_occurrences(const Finding& finding, const TextStyle& style) {
    const Disruption& cause = *finding.cause;
    if (finding.occurrence_count == 1)
        return time::format_local_interval(cause.start, cause.end, style.zone);
    std::vector<Seconds> lengths;
    lengths.reserve(finding.disruptions.size());
    for (const Disruption* each : finding.disruptions)
        lengths.emplace_back(style.working_time.get_calendar().between(each->start, each->end));
    std::ranges::sort(lengths);

    return fmt::format("{} {}, typically for {}",
                       text::format_count(finding.occurrence_count, "time"),
                       format_date_range(finding.impact.start, finding.impact.end, style),
                       style.working_time.format_duration(lengths[lengths.size() / 2]));
}

std::string format_change(const Finding& finding, const TextStyle& style) {
    const Disruption& change = *finding.cause;
    const std::string date = time::format_local_date(change.start, style.zone);
    if (!change.median_before || !change.median_after) {
        return fmt::format(
            "The process changed: {} was first done on {}. The {} that reached it earlier were not "
            "held up by a disruption.",
            change.activity.text(), date, text::format_count(change.case_count, "case"));
    }
    const bool is_improvement = *change.median_after < *change.median_before;
    return fmt::format(
        "For the cases that reached it from {} on, the median duration of {} {} from {} to {}, and "
        "stayed there{}.",
        date, format_segment(finding.nodes.front().segment), is_improvement ? "fell" : "rose",
        style.working_time.format_duration(Seconds{*change.median_before}),
        style.working_time.format_duration(Seconds{*change.median_after}),
        is_improvement ? ": an improvement" : "");
}

std::string format_cause(const Finding& finding, const TextStyle& style) {
    const Disruption& cause = *finding.cause;
    const std::string subject = format_subject(cause);
    if (cause.kind == "change") return format_change(finding, style);
    if (cause.kind == "batch") {
        return fmt::format("{} runs as a batch: {} {}. Its cases wait for the next run.", subject,
                           text::format_count(cause.run_count.value_or(0), "run"),
                           format_date_range(cause.start, cause.end, style));
    }
    const std::string when = format_occurrences(finding, style);
    if (cause.kind == "closure") {
        return fmt::format(
            "The process was closed {}: several activities stopped together, and few cases "
            "arrived.",
            when);
    }
    double ratio_sum = 0;
    std::int64_t arrival_count = 0;
    for (const Disruption* each : finding.disruptions) {
        ratio_sum += each->rate_ratio.value_or(0);
        arrival_count += each->arrival_count;
    }
    const double ratio = ratio_sum / finding.occurrence_count;
    const std::string arrivals = text::format_count(arrival_count, "case");
    if (cause.kind == "demand_surge") {
        return fmt::format(
            "Demand at {} rose to {:.1f} times its usual rate {}, which brought in {}.", subject,
            ratio, when, arrivals);
    }
    const std::string action =
        cause.kind == "outage"
            ? "stopped"
            : fmt::format("slowed to {:.0f}% of its expected output", 100 * ratio);
    if (cause.is_ongoing) {
        return fmt::format(
            "{} {} on {} and had not recovered at the end of the log, {} later: this is ongoing. "
            "{} arrived meanwhile.",
            subject, action,
            time::format_local_time(cause.start, style.zone, cause.end - cause.start),
            text::format_duration(cause.end - cause.start), arrivals);
    }
    if (cause.is_process_wide || arrival_count == 0)
        return fmt::format("{} {} {}.", subject, action, when);
    return fmt::format("{} {} {}{} while {} kept arriving.", subject, action, when,
                       finding.occurrence_count > 1 ? "," : "", arrivals);
}

/// The activities that `mechanism` reached, costliest first. Empty if there is none.
std::string format_reached_activities(const Finding& finding, std::string_view mechanism) {
    constexpr std::size_t max_name_count = 3;
    std::vector<const Finding::Node*> nodes;
    for (const Finding::Node& node : finding.nodes) {
        if (node.effect->mechanism == mechanism) nodes.push_back(&node);
    }
    std::ranges::stable_sort(nodes, std::greater{},
                             [](const Finding::Node* node) { return node->impact.excess; });
    std::vector<std::string> names;
    for (const Finding::Node* node : nodes | std::views::take(max_name_count))
        names.emplace_back(node->segment.to.text());
    if (nodes.size() > max_name_count)
        names.push_back(text::format_count(nodes.size() - max_name_count, "other step"));
    return format_list(names);
}

std::string format_mechanisms(const Finding& finding) {
    std::string text;
    if (const std::string names = format_reached_activities(finding, "flow"); !names.empty()) {
        const bool is_surge = finding.cause->kind == "demand_surge";
        text += fmt::format(" The {} overloaded {}.",
                            is_surge ? "extra cases" : "released backlog then", names);
    }
    if (const std::string names = format_reached_activities(finding, "blocking"); !names.empty()) {
        const auto blocked =
            std::ranges::find(finding.nodes, "blocking",
                              [](const Finding::Node& node) { return node.effect->mechanism; });
        text +=
            fmt::format(" The full queue at {} blocked {}.", blocked->effect->parent.text(), names);
    }
    if (const std::string names = format_reached_activities(finding, "shared_resource");
        !names.empty()) {
        text += fmt::format(" It held up {} through shared resources.", names);
    }
    return text;
}

std::string format_cost(const Finding& finding, const TextStyle& style) {
    const Seconds excess = finding.impact.excess;
    if (excess <= Seconds{0}) return "";
    double squared_margin = 0;
    double service_excess = 0;
    for (const Disruption* each : finding.disruptions) {
        squared_margin += std::pow((each->excess_high - each->excess).count(), 2);
        service_excess += each->service_excess.value_or(0);
    }
    std::string text =
        fmt::format(" Cost{}: {}", finding.cause->is_ongoing ? " so far" : "",
                    style.working_time.format_estimate(excess, Seconds{std::sqrt(squared_margin)}));
    if (finding.nodes.size() > 1) {
        // The reader knows of the root; the largest knock-on is the news.
        const bool has_root = finding.nodes.front().segment.to == finding.cause->activity &&
                              !finding.cause->is_process_wide;
        const auto largest =
            std::ranges::max_element(finding.nodes | std::views::drop(has_root ? 1 : 0), {},
                                     [](const Finding::Node& node) { return node.impact.excess; });
        const double percent = 100 * largest->impact.excess / excess;
        if (percent >= 4)
            text += fmt::format(", {:.0f}% of it at {}", percent, largest->segment.to.text());
    }
    text += '.';
    if (service_excess >= 0.01 * excess.count() && finding.cause->kind == "slowdown") {
        text += fmt::format(" Longer service is {:.0f}% of it, and waiting the rest.",
                            100 * service_excess / excess.count());
    }
    return text;
}

}  // namespace

std::string format_disruption_title(const Finding& finding, const TextStyle& style) {
    const Disruption& cause = *finding.cause;
    const std::string_view activity = cause.activity.text();
    const std::string date = time::format_local_date(cause.start, style.zone);
    if (cause.kind == "batch") return fmt::format("{} runs as a batch", activity);
    if (cause.kind == "change") {
        if (!cause.median_after)
            return fmt::format("A process change: {} began on {}", activity, date);
        return fmt::format("A lasting change: {} became {} on {}", activity,
                           cause.median_after < cause.median_before ? "faster" : "slower", date);
    }
    const std::string_view noun =
        cause.kind == "demand_surge" ? "demand surge" : std::string_view{cause.kind};
    const std::string location =
        cause.is_process_wide ? "of the whole process" : fmt::format("at {}", activity);
    if (cause.is_ongoing) return fmt::format("An ongoing {} {}, since {}", noun, location, date);
    if (finding.occurrence_count > 1) {
        return fmt::format("A recurring {} {}, {}", noun, location,
                           text::format_count(finding.occurrence_count, "time"));
    }
    return fmt::format("{} {} {} {}", cause.kind == "outage" ? "An" : "A", noun, location,
                       format_date_range(cause.start, cause.end, style));
}

std::string format_disruption_text(const Finding& finding, const TextStyle& style) {
    return format_cause(finding, style) + format_mechanisms(finding) + format_cost(finding, style);
}

}  // namespace knockon::findings
