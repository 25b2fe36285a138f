#include "finding_text.hpp"

#include <fmt/format.h>

#include <array>
#include <ranges>
#include <sstream>

#include "disruption_text.hpp"
#include "text/number_text.hpp"
#include "time/local_time_text.hpp"

namespace knockon::findings {
namespace {

using Kind = Finding::Kind;
using text::format_count;

/// Formats the range of the outliers' starts, which one very long duration cannot extend.
std::string format_start_dates(const Finding& finding, const TextStyle& style) {
    return format_date_range(finding.impact.start, finding.impact.last_start, style);
}

/// A node index and its lag from the origin.
using Arrival = std::pair<std::uint32_t, Seconds>;
constexpr std::size_t max_arrivals = 3;

/// Traverses a pattern from its origin, always along the edge with the highest observed count.
std::vector<Arrival> find_arrivals_by_edges(const Finding& finding) {
    std::vector<std::optional<Seconds>> reached(finding.nodes.size());
    reached[finding.origin] = Seconds{0};
    std::vector<Arrival> arrivals;
    while (arrivals.size() < max_arrivals) {
        const Finding::Edge* next = nullptr;
        for (const Finding::Edge& edge : finding.edges) {
            const bool is_frontier = reached[edge.source] && !reached[edge.target];
            if (is_frontier && (next == nullptr || edge.observed > next->observed)) next = &edge;
        }
        if (next == nullptr) break;
        reached[next->target] = *reached[next->source] + std::max(next->lag, Seconds{0});
        arrivals.emplace_back(next->target, *reached[next->target]);
    }
    return arrivals;
}

/// Requires nodes sorted by onset, as those of an incident are.
std::vector<Arrival> find_arrivals_by_onset(const Finding& finding, const Calendar& calendar) {
    const auto get_onset = [&](std::uint32_t node) {
        return finding.nodes[node].outlier_ranges.front()->onset;
    };
    std::vector<Arrival> arrivals;
    for (std::uint32_t node = 1; node < finding.nodes.size() && node <= max_arrivals; ++node) {
        arrivals.emplace_back(node, calendar.between(get_onset(0), get_onset(node)));
    }
    return arrivals;
}

std::string format_propagation(const Finding& finding, const time::WorkingTime& working_time) {
    const bool is_pattern = finding.kind == Kind::pattern;
    std::vector<std::string> phrases;
    for (const auto& [node, lag] :
         is_pattern ? find_arrivals_by_edges(finding)
                    : find_arrivals_by_onset(finding, working_time.get_calendar())) {
        phrases.push_back(
            format_segment(finding.nodes[node].segment) +
            (lag.count() > 0 ? " after " + working_time.format_duration(lag) : " at once"));
    }
    const std::int64_t others = std::ssize(finding.nodes) - 1 - std::ssize(phrases);
    if (others > 0) phrases.push_back(format_count(others, "other step"));
    return fmt::format("It {} {}.", is_pattern ? "typically reaches" : "reached",
                       format_list(phrases));
}

/// Names the other segments without a claim that one delay caused another.
std::string format_coincidence(const Finding& finding) {
    std::vector<std::string> phrases;
    for (const auto& [index, node] : std::views::enumerate(finding.nodes)) {
        if (index != finding.origin && phrases.size() < max_arrivals)
            phrases.push_back(format_segment(node.segment));
    }
    const std::int64_t others = std::ssize(finding.nodes) - 1 - std::ssize(phrases);
    if (others > 0) phrases.push_back(format_count(others, "other step"));
    return fmt::format(
        "The delays coincide with those at {}; the log shows no mechanism between them.",
        format_list(phrases));
}

std::string format_significance(const Finding& finding) {
    const auto& [expected, lift, p_value] = finding.significance;
    if (!expected || !p_value) return "It was not tested against chance.";
    const std::int64_t linked_count = finding.linked_count.value_or(finding.occurrence_count);
    return fmt::format(
        "Chance would explain {} of the {} times{} ({}).",
        *expected < 0.5 ? "none" : fmt::format("about {:.0f}", *expected),
        text::format_integer(linked_count),
        linked_count < finding.occurrence_count ? " that several steps were delayed" : "",
        *p_value < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", *p_value));
}

/// Formats the distinct values with the most outliers in excess of their baseline share.
std::string format_overrepresented_values(const Finding& finding) {
    constexpr std::size_t max_value_count = 2;
    std::vector<std::pair<const Finding::Node*, const OverrepresentedValue*>> candidates;
    for (const Finding::Node& node : finding.nodes) {
        for (const OverrepresentedValue& candidate : node.overrepresented_values) {
            candidates.emplace_back(&node, &candidate);
        }
    }
    std::ranges::stable_sort(candidates, std::greater{}, [](const auto& entry) {
        return (entry.second->share - entry.second->baseline_share) *
               entry.first->impact.outlier_count;
    });
    std::vector<std::string> names;
    std::vector<std::string> phrases;
    for (const auto& [node, candidate] : candidates) {
        const std::string name = fmt::format("{} \"{}\"", candidate->attribute, candidate->value);
        if (names.size() == max_value_count || std::ranges::contains(names, name)) continue;
        names.push_back(name);
        phrases.push_back(fmt::format(
            "{} ({:.0f}% of the delayed cases at {}, {:.0f}% of all at that time)", name,
            100 * candidate->share, node->segment.to.text(), 100 * candidate->baseline_share));
    }
    return phrases.empty() ? "" : fmt::format(" Over-represented: {}.", format_list(phrases));
}

std::string wrap_text(const std::string& text, std::string line) {
    constexpr std::size_t width = 100;
    const std::string indent(line.size(), ' ');
    std::istringstream words{text};
    std::string result;
    for (std::string word; words >> word;) {
        if (line.size() > indent.size() && line.size() + 1 + word.size() > width) {
            result += std::exchange(line, indent) + '\n';
        }
        line += (line.empty() ? "" : " ") + word;
    }
    return result + line + '\n';
}

std::string format_narrative(const Finding& finding, const TextStyle& style) {
    if (finding.is_built_on_disruptions()) return format_disruption_text(finding, style);
    const time::WorkingTime& working_time = style.working_time;
    const std::int64_t case_count = finding.impact.case_count;
    std::string text =
        fmt::format("{} lost {} in all, {} each", format_count(case_count, "case"),
                    working_time.format_duration(finding.impact.excess),
                    working_time.format_duration(finding.impact.excess / case_count));
    text += finding.kind == Kind::pattern ? fmt::format(", {}.", format_start_dates(finding, style))
                                          : ".";
    if (finding.cause != nullptr) {
        text += fmt::format(" It begins with {} at {}.",
                            finding.cause->kind == "outage" ? "an outage" : "a slowdown",
                            finding.cause->activity.text());
    }
    if (finding.nodes.size() > 1) {
        text += ' ' + (style.has_root_causes ? format_coincidence(finding)
                                             : format_propagation(finding, working_time));
    } else if (style.has_root_causes) {
        text += " The log shows no cause.";
    }
    if (finding.kind == Kind::pattern) text += ' ' + format_significance(finding);
    return text;
}

/// The noun that the summary counts a finding under, when mechanisms were tested.
std::string get_summary_noun(const Finding& finding) {
    if (finding.cause == nullptr)
        return finding.kind == Kind::pattern ? "recurring pattern" : "unexplained delay";
    const std::string& kind = finding.cause->kind;
    const std::string noun = kind == "demand_surge" ? "demand surge"
                             : kind == "batch"      ? "batch step"
                             : kind == "change"     ? "lasting change"
                                                    : kind;
    return (finding.is_ongoing()           ? "ongoing "
            : finding.occurrence_count > 1 ? "recurring "
                                           : "") +
           noun;
}

std::string format_cause_summary(std::span<const Finding> findings) {
    std::vector<std::string> nouns;
    std::map<std::string, std::int64_t> counts;
    for (const Finding& finding : findings) {
        const std::string noun = get_summary_noun(finding);
        if (counts[noun]++ == 0) nouns.push_back(noun);
    }
    for (std::string& noun : nouns) noun = format_count(counts[noun], noun);
    return fmt::format("Found {}.", format_list(nouns));
}

}  // namespace

std::string format_segment(Segment segment) {
    return fmt::format("\"{} → {}\"", segment.from.text(), segment.to.text());
}

std::string format_list(const std::vector<std::string>& items) {
    if (items.size() < 2) return items.empty() ? "" : items.front();
    return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::string format_date_range(Time first, Time last, const TextStyle& style) {
    const std::string first_date = time::format_local_date(first, style.zone);
    const std::string last_date = time::format_local_date(last, style.zone);
    return first_date == last_date ? "on " + first_date
                                   : fmt::format("from {} to {}", first_date, last_date);
}

std::string format_title(const Finding& finding, const TextStyle& style) {
    if (finding.is_built_on_disruptions()) return format_disruption_title(finding, style);
    const std::string origin = format_segment(finding.nodes[finding.origin].segment);
    const std::string dates = format_start_dates(finding, style);
    if (finding.kind == Kind::jam) return fmt::format("A jam at {} {}", origin, dates);

    const std::string relation =
        fmt::format("{} {}", style.has_root_causes ? "coincided with delays at" : "spread to",
                    format_count(std::ssize(finding.nodes) - 1, "more step"));
    if (finding.kind == Kind::incident)
        return fmt::format("A delay at {} {}, {}", origin, relation, dates);
    return fmt::format("Delays at {} {}, {}", origin, relation,
                       format_count(finding.occurrence_count, "time"));
}

std::string format_description(const Finding& finding, const TextStyle& style) {
    return format_narrative(finding, style) + format_overrepresented_values(finding);
}

std::string format_coverage(std::span<const Finding> findings, Seconds unexplained_excess,
                            std::optional<Time> first_tested_time, const TextStyle& style) {
    std::string text;
    if (!findings.empty()) {
        text += unexplained_excess > Seconds{0}
                    ? fmt::format(" No finding explains {} of excess delay in outliers.",
                                  style.working_time.format_duration(unexplained_excess))
                    : " They explain all the excess delay in outliers.";
    }
    if (first_tested_time) {
        text += fmt::format(
            " The log holds only cases that ended from {} on, so earlier waits are long by "
            "selection and are no finding.",
            time::format_local_date(*first_tested_time, style.zone));
    }
    if (findings.empty()) return text;
    if (!style.working_time.get_calendar().empty()) {
        text += fmt::format(
            " A working day is {:g} hours.",
            std::round(Seconds{style.working_time.get_day_length()}.count() / 36) / 100);
    }
    return text + fmt::format(" Times are in {}.", style.zone);
}

std::string format_summary(std::span<const Finding> findings, const TextStyle& style) {
    if (style.has_root_causes && !findings.empty()) return format_cause_summary(findings);
    // Clustering yields a pattern for a single cascade whose weight reaches `min_points`.
    const bool all_recur = std::ranges::none_of(findings, [](const Finding& finding) {
        return finding.kind == Kind::pattern && finding.occurrence_count < 2;
    });
    std::vector<std::string> phrases;
    for (const auto& [kind, noun] :
         {std::pair{Kind::pattern, all_recur ? "recurring pattern" : "pattern"},
          {Kind::incident, "incident"},
          {Kind::jam, "jam"}}) {
        const std::int64_t count = std::ranges::count(findings, kind, &Finding::kind);
        if (count > 0) phrases.push_back(format_count(count, noun));
    }
    if (phrases.empty()) return "Nothing stands out from chance.";
    const bool has_pattern = std::ranges::contains(findings, Kind::pattern, &Finding::kind);
    return fmt::format("Found {}{}.", format_list(phrases),
                       has_pattern ? "" : ", but no recurring pattern");
}

std::string format_terminal_text(const std::string& summary, std::span<const Finding> shown,
                                 const TextStyle& style) {
    std::string text = wrap_text(summary, "");
    int rank = 0;
    for (const Finding& finding : shown) {
        text += '\n' + wrap_text(format_title(finding, style) + '.', fmt::format("{:2}.", ++rank));
        text += wrap_text(format_narrative(finding, style), "   ");
        const std::string values = format_overrepresented_values(finding);
        if (!values.empty()) text += wrap_text(values, "   ");
    }
    return text;
}

}  // namespace knockon::findings
