#include "disruption_findings.hpp"

#include <ranges>

#include "statistics/quantile.hpp"

namespace knockon::findings {
namespace {

using Group = std::vector<const Disruption*>;
constexpr std::size_t min_recurrence_count = 3;

/// Near the limit between them, one recurring cause shows now as an outage and now as a slowdown.
void merge_minor_kind(Group& outages, Group& slowdowns) {
    Group& major = outages.size() >= slowdowns.size() ? outages : slowdowns;
    Group& minor = &major == &outages ? slowdowns : outages;
    if (major.size() >= min_recurrence_count &&
        major.size() + minor.size() >= 2 * min_recurrence_count) {
        major.append_range(std::exchange(minor, {}));
    }
}

std::vector<Group> group_recurrences(std::span<const Disruption* const> disruptions) {
    constexpr double max_size_ratio = 8;
    std::vector<Group> groups;
    std::map<std::string_view, std::map<std::string_view, Group>> by_activity_and_kind;
    for (const Disruption* disruption : disruptions) {
        if (disruption->is_ongoing || disruption->is_lasting()) {
            groups.push_back({disruption});
        } else {
            const std::string_view activity =
                disruption->is_process_wide ? "" : disruption->activity.text();
            by_activity_and_kind[activity][disruption->kind].push_back(disruption);
        }
    }
    for (auto& by_kind : std::views::values(by_activity_and_kind)) {
        merge_minor_kind(by_kind["outage"], by_kind["slowdown"]);
        for (Group& similar : std::views::values(by_kind)) {
            if (similar.empty()) continue;
            const Seconds median =
                statistics::compute_quantile(similar | std::views::transform(&Disruption::excess) |
                                                 std::ranges::to<std::vector>(),
                                             0.5);
            const auto is_typical = [=](const Disruption* each) {
                return each->excess <= max_size_ratio * median;
            };
            auto single = std::ranges::stable_partition(similar, is_typical).begin();
            if (single - similar.begin() < std::ptrdiff_t{min_recurrence_count})
                single = similar.begin();
            for (const Disruption* each : std::ranges::subrange{single, similar.end()})
                groups.push_back({each});
            similar.erase(single, similar.end());
            std::ranges::stable_sort(similar, {}, &Disruption::start);
            if (!similar.empty()) groups.push_back(similar);
        }
    }
    return groups;
}

/// One node for each activity, named by the predecessor and the mechanism of its largest effect.
void add_nodes(Finding& finding) {
    std::vector<const Disruption::Effect*> effects;
    for (const Disruption* disruption : finding.disruptions) {
        for (const Disruption::Effect& effect : disruption->effects) effects.push_back(&effect);
    }
    std::ranges::stable_sort(effects, std::greater{}, [](const Disruption::Effect* effect) {
        return std::pair{effect->mechanism == "direct", effect->excess};
    });
    std::unordered_map<Symbol, std::size_t> node_indices;
    for (const Disruption::Effect* effect : effects) {
        const auto [entry, is_new] =
            node_indices.try_emplace(effect->activity, finding.nodes.size());
        if (is_new) {
            finding.nodes.push_back(
                {.segment = {effect->from ? effect->from : effect->activity, effect->activity},
                 .effect = effect});
        }
        cascade::DelayImpact& impact = finding.nodes[entry->second].impact;
        impact.case_count += effect->case_count;
        impact.excess += effect->excess;
        impact.start = std::min(impact.start, effect->start);
        impact.end = std::max(impact.end, effect->end);
    }
    // The effects of a surge have no direct one, so the first that it reached is the origin.
    if (finding.nodes.front().effect->mechanism != "direct") {
        std::ranges::stable_sort(finding.nodes, {},
                                 [](const Finding::Node& node) { return node.impact.start; });
    }
}

void add_effect_edges(Finding& finding, const Calendar& calendar) {
    for (const auto [index, node] : std::views::enumerate(finding.nodes)) {
        if (index == 0 || node.effect->mechanism == "direct") continue;
        auto parent = std::ranges::find(finding.nodes, node.effect->parent,
                                        [](const Finding::Node& each) { return each.segment.to; });
        if (parent == finding.nodes.end() || &*parent == &node) parent = finding.nodes.begin();

        std::vector<Seconds> lags;
        for (const Disruption* disruption : finding.disruptions) {
            const auto& effects = disruption->effects;
            const auto target =
                std::ranges::find(effects, node.segment.to, &Disruption::Effect::activity);
            const auto source =
                std::ranges::find(effects, parent->segment.to, &Disruption::Effect::activity);
            if (target == effects.end()) continue;
            const Time onset = source != effects.end() ? source->start : disruption->start;
            lags.emplace_back(std::max(calendar.between(onset, target->start), Duration{0}));
        }
        finding.edges.push_back({static_cast<std::uint32_t>(parent - finding.nodes.begin()),
                                 static_cast<std::uint32_t>(index), std::ssize(lags),
                                 statistics::compute_quantile(lags, 0.5)});
    }
}

Finding make_disruption_finding(Group group, const Calendar& calendar) {
    Finding finding;
    finding.disruptions = std::move(group);
    finding.cause = find_typical_disruption(finding.disruptions);
    finding.occurrence_count = std::ssize(finding.disruptions);
    for (const Disruption* disruption : finding.disruptions) {
        finding.impact.case_count += disruption->case_count;
        finding.impact.excess += disruption->excess;
        finding.impact.start = std::min(finding.impact.start, disruption->start);
        finding.impact.last_start = std::max(finding.impact.last_start, disruption->start);
        finding.impact.end = std::max(finding.impact.end, disruption->end);
        if (!disruption->p_value) continue;
        finding.significance.p_value =
            std::min(finding.significance.p_value.value_or(1), *disruption->p_value);
    }
    add_nodes(finding);
    add_effect_edges(finding, calendar);
    finding.kind = finding.occurrence_count > 1 ? Finding::Kind::pattern
                   : finding.nodes.size() > 1   ? Finding::Kind::incident
                                                : Finding::Kind::jam;
    return finding;
}

}  // namespace

const Disruption* find_typical_disruption(std::span<const Disruption* const> disruptions) {
    std::map<std::string_view, int> kind_counts;
    for (const Disruption* disruption : disruptions) ++kind_counts[disruption->kind];
    return std::ranges::max(disruptions, {},
                            [&](const Disruption* each) { return kind_counts[each->kind]; });
}

std::vector<Finding> make_disruption_findings(std::span<const Disruption* const> disruptions,
                                              const Calendar& calendar) {
    std::vector<Finding> findings;
    for (Group& group : group_recurrences(disruptions))
        findings.push_back(make_disruption_finding(std::move(group), calendar));
    return findings;
}

}  // namespace knockon::findings
