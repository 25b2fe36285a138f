#include "mining/cuts.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <functional>
#include <utility>

#include "graph/disjoint_sets.hpp"

namespace knockon::discovery {
namespace {

using graph::DisjointSets;

/// A group id for each activity, at most the activity count. Parts are ordered by group id.
using Groups = std::vector<std::uint32_t>;

std::optional<Cut> make_cut(Operator kind, Groups groups) {
    std::vector<std::uint32_t> part_by_group(groups.size() + 1);
    for (const auto group : groups) part_by_group[group] = 1;
    std::uint32_t part_count = 0;
    for (auto& part : part_by_group) part_count += std::exchange(part, part_count);
    if (part_count < 2) return std::nullopt;
    for (auto& group : groups) group = part_by_group[group];
    return Cut{kind, std::move(groups), part_count};
}

template <class Visit>
void for_each_edge(const Graph& graph, Visit visit) {
    for (Activity from = 0; from < graph.size(); ++from) {
        for (const Activity to : graph.successors[from]) visit(from, to);
    }
}

/// The connected components among the activities for which `includes` holds.
template <class Predicate>
Groups find_connected_components(const Graph& graph, Predicate includes) {
    DisjointSets sets{graph.size()};
    for_each_edge(graph, [&](Activity from, Activity to) {
        if (includes(from) && includes(to)) sets.merge_sets(from, to);
    });
    Groups groups(graph.size());
    for (Activity activity = 0; activity < graph.size(); ++activity) {
        groups[activity] = sets.find_root(activity);
    }
    return groups;
}

std::optional<Cut> find_choice_cut(const Graph& graph) {
    return make_cut(Operator::choice,
                    find_connected_components(graph, [](Activity) { return true; }));
}

/// Cuts between components wherever every earlier one reaches every later one.
std::optional<Cut> find_maximal_sequence_cut(const Graph& graph) {
    Groups groups = find_strong_components(graph);
    const std::uint32_t component_count = std::ranges::max(groups) + 1;
    std::vector<std::vector<std::uint32_t>> successors_by_component(component_count);
    for_each_edge(graph, [&](Activity from, Activity to) {
        if (groups[from] != groups[to]) successors_by_component[groups[from]].push_back(groups[to]);
    });
    std::vector reaches(component_count, boost::dynamic_bitset<>{component_count});
    for (std::uint32_t component = component_count; component-- > 0;) {
        for (const auto next : successors_by_component[component]) {
            if (!reaches[component].test_set(next)) reaches[component] |= reaches[next];
        }
    }

    std::vector<std::uint32_t> part_by_component;
    std::uint32_t part = 0;
    auto reached_by_all = ~boost::dynamic_bitset<>{component_count};
    for (std::uint32_t component = 0; component < component_count; ++component) {
        part_by_component.push_back(part);
        reached_by_all &= reaches[component];
        if (reached_by_all.count() == component_count - component - 1) ++part;
    }
    for (auto& group : groups) group = part_by_component[group];
    return make_cut(Operator::sequence, std::move(groups));
}

/// The strict sequence cut: adjacent parts that can only be skipped together are merged, so that
/// they become one optional block.
std::optional<Cut> find_sequence_cut(const Graph& graph) {
    const std::optional<Cut> maximal = find_maximal_sequence_cut(graph);
    if (!maximal) return std::nullopt;
    const int part_count = static_cast<int>(maximal->part_count);

    // The trace's start is part -1, and its end is part `part_count`.
    std::vector<int> min_source_part(part_count, part_count);
    std::vector<int> max_target_part(part_count, -1);
    int max_jump_target = -1;
    for (Activity activity = 0; activity < graph.size(); ++activity) {
        const int part = static_cast<int>(maximal->part_by_activity[activity]);
        if (graph.starts[activity]) {
            min_source_part[part] = -1;
            max_jump_target = std::max(max_jump_target, part);
        }
        if (graph.ends[activity]) max_target_part[part] = part_count;
        for (const Activity successor : graph.successors[activity]) {
            const int next = static_cast<int>(maximal->part_by_activity[successor]);
            min_source_part[next] = std::min(min_source_part[next], part);
            max_target_part[part] = std::max(max_target_part[part], next);
        }
    }

    DisjointSets blocks{maximal->part_count};
    for (int part = 0; part < part_count; ++part) {
        const bool skippable = max_jump_target > part;
        max_jump_target = std::max(max_jump_target, max_target_part[part]);
        if (!skippable) continue;
        for (int other = part - 1; other >= 0 && max_target_part[other] <= part; --other) {
            blocks.merge_sets(other, part);
        }
        for (int other = part + 1; other < part_count && min_source_part[other] >= part; ++other) {
            blocks.merge_sets(other, part);
        }
    }
    Groups groups = maximal->part_by_activity;
    for (auto& group : groups) group = blocks.find_root(group);
    const std::optional<Cut> strict = make_cut(Operator::sequence, std::move(groups));
    return strict ? strict : maximal;
}

/// Joins every two activities that do not follow each other in both orders.
Groups find_interleaved_groups(const Graph& graph) {
    Groups groups(graph.size());
    std::vector<Activity> unassigned(graph.size());
    std::iota(unassigned.rbegin(), unassigned.rend(), 0);
    while (!unassigned.empty()) {
        std::vector<Activity> members{unassigned.back()};
        unassigned.pop_back();
        for (std::size_t next = 0; next < members.size(); ++next) {
            const Activity member = members[next];
            groups[member] = members.front();
            std::erase_if(unassigned, [&](Activity other) {
                if (graph.has_edge(member, other) && graph.has_edge(other, member)) return false;
                members.push_back(other);
                return true;
            });
        }
    }
    return groups;
}

std::optional<Cut> find_parallel_cut(const Graph& graph) {
    Groups groups = find_interleaved_groups(graph);
    std::vector<bool> has_start(graph.size());
    std::vector<bool> has_end(graph.size());
    for (Activity activity = 0; activity < graph.size(); ++activity) {
        if (graph.starts[activity]) has_start[groups[activity]] = true;
        if (graph.ends[activity]) has_end[groups[activity]] = true;
    }
    // A branch needs a start and an end activity; other groups merge into the first valid branch.
    const auto is_branch = [&](std::uint32_t group) { return has_start[group] && has_end[group]; };
    const auto branch = std::ranges::find_if(groups, is_branch);
    if (branch == groups.end()) return std::nullopt;
    std::ranges::replace_if(groups, std::not_fn(is_branch), std::uint32_t{*branch});
    return make_cut(Operator::parallel, std::move(groups));
}

std::optional<Cut> find_loop_cut(const Graph& graph) {
    const auto start_count = std::ranges::count(graph.starts, true);
    const auto end_count = std::ranges::count(graph.ends, true);
    const auto is_inner = [&](Activity node) { return !graph.starts[node] && !graph.ends[node]; };
    Groups groups = find_connected_components(graph, is_inner);

    // A redo part is entered from every end activity and leads to every start activity.
    std::vector<bool> in_body(graph.size());
    std::vector<std::ptrdiff_t> from_ends(graph.size());
    std::vector<std::ptrdiff_t> to_starts(graph.size());
    for_each_edge(graph, [&](Activity from, Activity to) {
        if (!is_inner(from) && is_inner(to)) {
            ++from_ends[to];
            if (!graph.ends[from]) in_body[groups[to]] = true;
        } else if (is_inner(from) && !is_inner(to)) {
            ++to_starts[from];
            if (!graph.starts[to]) in_body[groups[from]] = true;
        }
    });
    for (Activity activity = 0; activity < graph.size(); ++activity) {
        const bool partly_entered = from_ends[activity] != 0 && from_ends[activity] != end_count;
        const bool partly_left = to_starts[activity] != 0 && to_starts[activity] != start_count;
        if (!is_inner(activity) || partly_entered || partly_left) in_body[groups[activity]] = true;
    }
    for (auto& group : groups) group = in_body[group] ? 0 : group + 1;
    return make_cut(Operator::loop, std::move(groups));
}

}  // namespace

std::optional<Cut> find_cut(const Graph& graph) {
    for (const auto detect :
         {find_choice_cut, find_sequence_cut, find_parallel_cut, find_loop_cut}) {
        if (auto cut = detect(graph)) return cut;
    }
    return std::nullopt;
}

}  // namespace knockon::discovery
