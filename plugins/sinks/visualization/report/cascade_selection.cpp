#include "report/cascade_selection.hpp"

#include <map>

#include "top_k.hpp"

namespace knockon::visualization {
namespace {

constexpr std::size_t max_cascades = 1500;
constexpr std::size_t max_total_nodes = 5000;
constexpr std::size_t max_outliers = 30'000;

struct CascadeCandidate {
    CascadeKey key;
    Period period;
    std::size_t node_count = 0;
    std::size_t outlier_count = 0;
    double impact = 0;
};

/// Visits the cascades in a deterministic order.
void for_each_cascade(ReportInputs& inputs,
                      const std::function<void(const Batch&, std::uint32_t, bool)>& visit) {
    for (const InputRole role : {InputRole::cascades, InputRole::standalone}) {
        inputs.for_each(role, [&](const Batch& batch) {
            for (const std::uint32_t row : batch.root().rows()) {
                visit(batch, row, role == InputRole::standalone);
            }
        });
    }
}

RowRange get_member_rows(const Batch& batch, std::uint32_t row) {
    const RowRange nodes = batch.table("nodes").rows_of(row);
    const Table members = batch.table("members");
    if (nodes.empty()) return {};
    return {members.rows_of(nodes.first).first, members.rows_of(nodes.last - 1).last};
}

CascadeCandidate make_candidate(const Batch& batch, std::uint32_t row, bool standalone) {
    const schemas::OutlierColumns outliers{batch.table("members")};
    const RowRange members = get_member_rows(batch, row);
    CascadeCandidate candidate{{batch.root().column<std::int64_t>("id")[row], standalone}};
    candidate.node_count = batch.table("nodes").rows_of(row).size();
    candidate.outlier_count = members.size();
    for (const std::uint32_t member : members) {
        candidate.period.extend(outliers.starts[member], outliers.ends[member]);
        candidate.impact += outliers.compute_impact(member);
    }
    if (members.empty()) {
        const Time start = batch.root().optional<Time>("start")[row];
        candidate.period = {start, batch.root().optional<Time>("end").get(row).value_or(start)};
    }
    return candidate;
}

std::vector<std::uint32_t> rank_by_priority(std::span<const CascadeCandidate> candidates,
                                            std::span<const FindingReferences> findings) {
    std::map<CascadeKey, std::size_t> finding_indices;
    for (std::size_t finding = 0; finding < findings.size(); ++finding) {
        for (const CascadeKey& key : findings[finding].cascades)
            finding_indices.emplace(key, finding);
    }
    // Round-robin over the findings; cascades without a finding form the last group.
    std::vector<std::int64_t> selected_counts(findings.size() + 1);
    std::vector<std::pair<std::int64_t, std::int64_t>> priorities(candidates.size());
    const auto get_impact = [&](std::uint32_t i) { return candidates[i].impact; };
    for (const std::uint32_t i : select_top_k(candidates.size(), candidates.size(), get_impact)) {
        const auto entry = finding_indices.find(candidates[i].key);
        const std::size_t finding =
            entry != finding_indices.end() ? entry->second : findings.size();
        priorities[i] = {-selected_counts[finding]++, -static_cast<std::int64_t>(finding)};
    }
    return select_top_k(candidates.size(), max_cascades,
                        [&](std::uint32_t i) { return priorities[i]; });
}

struct OutlierQuota {
    std::size_t position;
    std::size_t max_outliers_per_node;
};

/// If the remaining outliers exceed the capacity, a cascade gets 5% of the remaining capacity.
std::map<std::uint32_t, OutlierQuota> allocate_quotas(std::span<const CascadeCandidate> candidates,
                                                      std::span<const std::uint32_t> order) {
    constexpr std::size_t min_outliers_per_node = 2;
    std::size_t remaining_outliers = 0;
    for (const std::uint32_t i : order) remaining_outliers += candidates[i].outlier_count;
    std::map<std::uint32_t, OutlierQuota> quotas;
    std::size_t capacity = max_outliers;
    std::size_t total_node_count = 0;
    for (const std::uint32_t i : order) {
        if (candidates[i].node_count == 0) continue;
        const std::size_t node_count = std::min(candidates[i].node_count, SegmentGraph::max_nodes);
        total_node_count += node_count;
        if (total_node_count > max_total_nodes) break;
        const bool fits =
            remaining_outliers <= capacity || candidates[i].outlier_count <= capacity / 20;
        const std::size_t per_node =
            fits ? candidates[i].outlier_count
                 : std::max(capacity / 20 / node_count, min_outliers_per_node);
        quotas[i] = {quotas.size(), per_node};
        capacity -= std::min({capacity, candidates[i].outlier_count, per_node * node_count});
        remaining_outliers -= candidates[i].outlier_count;
    }
    return quotas;
}

std::int64_t count_distinct_cases(const schemas::OutlierColumns& outliers, RowRange rows) {
    std::vector<Text> cases{outliers.cases.begin() + rows.first,
                            outliers.cases.begin() + rows.last};
    std::ranges::sort(cases);
    return std::ranges::unique(cases).begin() - cases.begin();
}

std::optional<double> sum_excess(const schemas::OutlierColumns& outliers, RowRange rows) {
    std::optional<double> total;
    for (const std::uint32_t row : rows) {
        if (outliers.excess.has(row)) total = total.value_or(0) + outliers.excess[row];
    }
    return total;
}

ReportCascade build_report_cascade(const Batch& batch, std::uint32_t row,
                                   const CascadeCandidate& candidate,
                                   std::size_t max_outliers_per_node) {
    const Table members = batch.table("members");
    const schemas::OutlierColumns outliers{members};
    const RowRange member_rows = get_member_rows(batch, row);
    ReportCascade cascade{candidate.key,
                          candidate.period,
                          SegmentGraph{batch, row},
                          member_rows.size(),
                          count_distinct_cases(outliers, member_rows),
                          sum_excess(outliers, member_rows)};
    for (SegmentGraph::Node& node : cascade.graph.nodes) {
        const RowRange node_members =
            members.rows_of(batch.table("nodes").rows_of(row).first + node.index);
        node.case_count = count_distinct_cases(outliers, node_members);
        node.excess = sum_excess(outliers, node_members);
        cascade.onsets.push_back(node_members.empty()
                                     ? candidate.period.start
                                     : std::ranges::min(outliers.starts.subspan(
                                           node_members.first, node_members.size())));
        auto& top_outliers = cascade.node_outliers.emplace_back();
        const auto get_impact = [&](std::uint32_t i) {
            return outliers.compute_impact(node_members.first + i);
        };
        for (const std::uint32_t i :
             select_top_k(node_members.size(), max_outliers_per_node, get_impact)) {
            top_outliers.push_back(outliers.copy_row(node_members.first + i));
        }
    }
    return cascade;
}

void compute_missing_lags(ReportCascade& cascade, const Calendar& calendar) {
    for (SegmentGraph::Edge& edge : cascade.graph.edges) {
        const Seconds lag =
            calendar.between(cascade.onsets[edge.source], cascade.onsets[edge.target]);
        edge.lag = edge.lag.value_or(lag.count());
    }
}

}  // namespace

Period ReportCascade::compute_focus() const {
    std::vector<Time> ends{period.start};
    for (const std::vector<schemas::OwnedOutlierRow>& node_members : node_outliers) {
        for (const schemas::OwnedOutlierRow& outlier : node_members) ends.push_back(outlier.end);
    }
    std::ranges::sort(ends);
    const Time end = ends[ends.size() * 9 / 10];
    const Duration margin = std::max<Duration>((end - period.start) / 5, std::chrono::seconds{1});
    return {period.start - margin, end + margin};
}

CascadeSelection select_cascades(ReportInputs& inputs, std::span<const FindingReferences> findings,
                                 const Calendar& calendar) {
    CascadeSelection selection;
    std::vector<CascadeCandidate> candidates;
    for_each_cascade(inputs, [&](const Batch& batch, std::uint32_t row, bool standalone) {
        candidates.push_back(make_candidate(batch, row, standalone));
        if (candidates.back().node_count > 1) selection.periods.push_back(candidates.back().period);
    });

    const auto quotas = allocate_quotas(candidates, rank_by_priority(candidates, findings));
    std::map<std::size_t, ReportCascade> by_position;
    std::uint32_t candidate_index = 0;
    for_each_cascade(inputs, [&](const Batch& batch, std::uint32_t row, bool /*standalone*/) {
        const auto entry = quotas.find(candidate_index++);
        if (entry == quotas.end()) return;
        const auto [position, max_outliers_per_node] = entry->second;
        by_position.emplace(position, build_report_cascade(batch, row, candidates[entry->first],
                                                           max_outliers_per_node));
    });
    for (ReportCascade& cascade : by_position | std::views::values) {
        compute_missing_lags(cascade, calendar);
        selection.selected.push_back(std::move(cascade));
    }
    return selection;
}

}  // namespace knockon::visualization
