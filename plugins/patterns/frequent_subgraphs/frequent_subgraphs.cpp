#include <fmt/core.h>

#include <knockon/stage.hpp>

#include "frequent_subgraphs/subgraph_search.hpp"
#include "text/number_text.hpp"

namespace knockon::patterns {
namespace {

class FrequentSubgraphs final {
public:
    struct Options {
        std::optional<std::size_t> min_support;
        std::size_t max_patterns = 100'000;

        void declare(OptionList& list) {
            list.add("min_support", min_support,
                     "The minimum number of graphs that contain a pattern; auto: 3, or the "
                     "smallest value that stays within max_patterns")
                .at_least(1)
                .or_word("auto");
            list.add("max_patterns", max_patterns,
                     "The run fails if an explicit min_support gives more patterns; their "
                     "number can double with each edge")
                .between(1, 1e7);
        }
    };

    static void ports(Ports& ports) {
        ports.input("cascades", types::cascades(), "The graphs to search");
        ports.output("patterns", types::patterns(), "Every frequent connected subgraph");
    }

    FrequentSubgraphs(const Options& options, Context context)
        : options_{options}, context_{context} {
        context.need_whole_input("write the cascades to a file, and search that");
    }

    void process(const Batch& batch) {
        const graph::GraphRows rows{batch};
        for (const std::uint32_t row : rows.get_rows()) graphs_.push_back(rows.read_graph(row));
    }

    void finish() {
        SubgraphSearch search{graphs_, resolve_min_support()};
        search.for_each_subgraph(options_.max_patterns, [this](auto edges, auto supporting_graphs) {
            write_pattern(edges, supporting_graphs);
        });
        context_.emit(out_);
        context_.metric("patterns", static_cast<double>(pattern_count_));
        context_.metric(
            "mean_nodes",
            pattern_count_ == 0 ? 0 : total_node_count_ / static_cast<double>(pattern_count_));
    }

private:
    /// Counts the patterns before any is emitted, so that later stages do no work for a failing
    /// run.
    std::size_t resolve_min_support() const {
        constexpr std::size_t default_min_support = 3;
        const std::size_t requested = options_.min_support.value_or(default_min_support);
        const std::size_t feasible_support =
            find_min_support(graphs_, requested, options_.max_patterns);
        if (feasible_support == requested) return requested;
        const std::string max_patterns_text =
            text::format_integer(static_cast<std::int64_t>(options_.max_patterns));
        if (options_.min_support) {
            throw std::runtime_error{fmt::format(
                "more than {} subgraphs are frequent (max_patterns); ask for more "
                "support with {}, or build smaller graphs",
                max_patterns_text, context_.flag("min_support", std::to_string(feasible_support)))};
        }
        if (feasible_support > graphs_.size()) {
            context_.warn(
                fmt::format("no patterns, since more than {} subgraphs are part of every "
                            "graph; build smaller graphs, as with a shorter interval",
                            max_patterns_text));
        } else {
            context_.note(fmt::format("min_support: {}, since less gives more than {} patterns",
                                      feasible_support, max_patterns_text));
        }
        return feasible_support;
    }

    void write_pattern(std::span<const SegmentEdge> edges,
                       std::span<const std::size_t> supporting_graphs) {
        out_.root().add_row().set("id", ++pattern_count_).set("cascades", supporting_graphs.size());
        std::vector<Segment> nodes;
        const auto get_or_add_node = [&](Segment node) {
            const auto index = std::ranges::find(nodes, node) - nodes.begin();
            if (index < std::ssize(nodes)) return index;
            nodes.push_back(node);
            const auto row = out_.table("nodes").add_row();
            row.set("from", node.from).set("to", node.to).set("cascades", supporting_graphs.size());
            return index;
        };
        for (const auto& [source, target] : edges) {
            const auto row = out_.table("edges").add_row().set("source", get_or_add_node(source));
            row.set("target", get_or_add_node(target)).set("cascades", supporting_graphs.size());
        }
        TableBuilder& members = out_.table("members");
        for (const std::size_t graph : supporting_graphs)
            members.add_row().set("cascade", graphs_[graph].id);
        total_node_count_ += static_cast<double>(nodes.size());
        if (members.size() >= context_.batch_rows()) context_.emit(out_);
    }

    Options options_;
    Context context_;
    std::vector<graph::SegmentGraph> graphs_;
    BatchBuilder out_{types::patterns()};
    std::int64_t pattern_count_ = 0;
    double total_node_count_ = 0;
};

}  // namespace

Component make_frequent_subgraphs() {
    return stage<FrequentSubgraphs>("frequent_subgraphs",
                                    "Lists the connected subgraphs that recur among cascades");
}

}  // namespace knockon::patterns
