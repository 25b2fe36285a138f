#include "mining/inductive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "mining/splitting.hpp"
#include "text/number_text.hpp"

namespace knockon::discovery {
namespace {

/// The "activity concurrent" fall-through searches for a cut once per activity and may remove only
/// one, so its time is O(n^4) in the activity count.
constexpr Activity max_concurrent_fall_through_activities = 200;

using Names = std::vector<std::string_view>;

/// The non-empty traces of a log. Activities are numbered from 0 in order of their names.
struct Sublog {
    Variants traces;
    Names names;
    std::int64_t empty_trace_count = 0;
};

Sublog make_sublog(const Variants& log, const Names& names) {
    std::vector<Activity> new_indices(names.size());
    std::vector<Activity> present;
    for (std::size_t variant = 0; variant < log.size(); ++variant) {
        for (const Activity activity : log[variant]) {
            if (std::exchange(new_indices[activity], 1) == 0) present.push_back(activity);
        }
    }
    std::ranges::sort(present, {}, [&](Activity activity) { return names[activity]; });

    Sublog result;
    for (const Activity activity : present) {
        new_indices[activity] = static_cast<Activity>(result.names.size());
        result.names.push_back(names[activity]);
    }
    std::vector<Activity> trace;
    for (std::size_t variant = 0; variant < log.size(); ++variant) {
        trace.clear();
        for (const Activity activity : log[variant]) trace.push_back(new_indices[activity]);
        if (trace.empty()) {
            result.empty_trace_count += log.get_case_count(variant);
        } else {
            result.traces.add(trace, log.get_case_count(variant));
        }
    }
    return result;
}

Cut make_singleton_cut(Activity activity, Activity activity_count) {
    Cut cut{Operator::parallel, std::vector<std::uint32_t>(activity_count, 1), 2};
    cut.part_by_activity[activity] = 0;
    return cut;
}

std::optional<Cut> find_once_per_trace_cut(const Variants& log, Activity activity_count) {
    // An activity qualifies if its n-th event is in the n-th variant, and it has no more.
    std::vector<std::size_t> occurrence_counts(activity_count);
    std::vector<bool> is_once_per_trace(activity_count, true);
    for (std::size_t variant = 0; variant < log.size(); ++variant) {
        for (const Activity activity : log[variant]) {
            if (occurrence_counts[activity]++ != variant) is_once_per_trace[activity] = false;
        }
    }
    for (Activity activity = 0; activity < activity_count; ++activity) {
        if (is_once_per_trace[activity] && occurrence_counts[activity] == log.size()) {
            return make_singleton_cut(activity, activity_count);
        }
    }
    return std::nullopt;
}

std::optional<Cut> find_concurrent_activity_cut(const Variants& log, const Graph& graph) {
    if (graph.size() > max_concurrent_fall_through_activities) return std::nullopt;
    const ReducedGraphs reduced{log, graph};
    for (Activity activity = 0; activity < graph.size(); ++activity) {
        if (find_cut(reduced.build_without(activity))) {
            return make_singleton_cut(activity, graph.size());
        }
    }
    return std::nullopt;
}

/// Splits the traces into the iterations of a tau loop, before each start activity; if `strict`,
/// only where that follows an end activity. Returns nullopt if no trace is split.
std::optional<Variants> split_tau_loop(const Variants& log, const Graph& graph, bool strict) {
    Variants iterations;
    for (std::size_t variant = 0; variant < log.size(); ++variant) {
        const Sequence trace = log[variant];
        std::size_t begin = 0;
        for (std::size_t next = 1; next < trace.size(); ++next) {
            if (!graph.starts[trace[next]] || (strict && !graph.ends[trace[next - 1]])) continue;
            iterations.add(trace.subspan(begin, next - begin), log.get_case_count(variant));
            begin = next;
        }
        iterations.add(trace.subspan(begin), log.get_case_count(variant));
    }
    if (iterations.get_total_cases() == log.get_total_cases()) return std::nullopt;
    return iterations;
}

ProcessTree mine_single_activity(const Sublog& log) {
    ProcessTree leaf = ProcessTree::make_leaf(std::string{log.names.front()});
    if (log.traces.get_total_events() == log.traces.get_total_cases()) return leaf;
    return make_binary_tree(Operator::loop, std::move(leaf), {});
}

ProcessTree make_flower_model(const Names& names) {
    ProcessTree choice{Operator::choice};
    for (const auto name : names) choice.add_child(ProcessTree::make_leaf(std::string{name}));
    return make_binary_tree(Operator::loop, std::move(choice), {});
}

/// An operator, and the logs from which its children are mined.
struct Decomposition {
    Operator kind;
    std::vector<Variants> logs;
};

std::optional<Decomposition> decompose_log(const Variants& log, double noise_threshold) {
    const event_log::DirectlyFollows counts{log};
    const Graph graph = build_graph(counts);
    std::optional<Cut> cut = find_cut(graph);
    if (!cut && noise_threshold > 0) cut = find_cut(build_graph(counts, noise_threshold));
    if (!cut) cut = find_once_per_trace_cut(log, graph.size());
    if (!cut) cut = find_concurrent_activity_cut(log, graph);
    if (cut) return Decomposition{cut->kind, split_log(log, *cut)};

    for (const bool strict : {true, false}) {
        if (auto iterations = split_tau_loop(log, graph, strict)) {
            Decomposition decomposition{Operator::loop, std::vector<Variants>(2)};
            decomposition.logs.front() = std::move(*iterations);
            return decomposition;
        }
    }
    return std::nullopt;
}

class Miner final {
public:
    explicit Miner(double noise_threshold) : noise_threshold_{noise_threshold} {}

    ProcessTree mine_tree(Sublog log, int depth) const {
        if (log.names.empty()) return {};
        // One call adds at most three levels: a choice with tau, a loop, and a choice of redo
        // parts.
        if (depth + 3 > max_tree_depth) {
            throw std::runtime_error{fmt::format(
                "the model would nest more than {} levels deep; filter the log first, so that "
                "fewer activities remain",
                text::format_integer(max_tree_depth))};
        }
        const auto cases = log.empty_trace_count + log.traces.get_total_cases();
        if (log.empty_trace_count <= noise_threshold_ * cases) {
            return mine_events(std::move(log), depth);
        }
        return make_binary_tree(Operator::choice, {}, mine_events(std::move(log), depth + 1));
    }

private:
    ProcessTree mine_events(Sublog log, int depth) const {
        if (log.names.size() == 1) return mine_single_activity(log);
        std::optional<Decomposition> decomposition = decompose_log(log.traces, noise_threshold_);
        if (!decomposition) return make_flower_model(log.names);
        log.traces = {};

        const bool is_loop = decomposition->kind == Operator::loop;
        ProcessTree tree{decomposition->kind};
        for (Variants& part : decomposition->logs) {
            // IMf may leave a branch of a choice without any trace.
            if (part.size() == 0 && !is_loop) continue;
            Sublog sublog = make_sublog(std::exchange(part, {}), log.names);
            tree.add_child(mine_tree(std::move(sublog), depth + (is_loop ? 2 : 1)));
        }
        return simplify_tree(std::move(tree));
    }

    /// Returns an equivalent tree without redundant nodes, and with exactly two children per loop.
    static ProcessTree simplify_tree(ProcessTree tree) {
        auto& children = tree.children;
        if (tree.kind == Operator::loop && children.size() > 2) {
            ProcessTree redo_choice{Operator::choice};
            for (ProcessTree& redo : std::span{children}.subspan(1)) {
                redo_choice.add_child(std::move(redo));
            }
            return make_binary_tree(Operator::loop, std::move(children.front()),
                                    std::move(redo_choice));
        }
        if (tree.kind == Operator::sequence || tree.kind == Operator::parallel) {
            std::erase(children, ProcessTree{});
        }
        if (children.empty()) return {};
        if (children.size() == 1) return std::move(children.front());
        return tree;
    }

    double noise_threshold_;
};

}  // namespace

ProcessTree mine_tree(Variants log, std::span<const std::string> names, double noise_threshold) {
    Sublog root_log = make_sublog(std::exchange(log, {}), Names{names.begin(), names.end()});
    if (root_log.names.size() > max_mined_activities) {
        throw std::runtime_error{fmt::format(
            "the log has {} activities, and the miner supports at most {}; check that --activity "
            "names the right column, or filter the log first",
            text::format_integer(std::ssize(root_log.names)),
            text::format_integer(max_mined_activities))};
    }
    return Miner{noise_threshold}.mine_tree(std::move(root_log), 1);
}

}  // namespace knockon::discovery
