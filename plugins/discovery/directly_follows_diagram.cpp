#include <fmt/core.h>

#include <knockon/stage.hpp>

#include "event_log/control_flow.hpp"
#include "event_log/directly_follows.hpp"
#include "text/number_text.hpp"

namespace knockon::discovery {
namespace {

class DirectlyFollowsDiagram final {
public:
    struct Options {
        std::size_t max_edges = 60;

        void declare(OptionList& list) {
            list.add("max_edges", max_edges, "Draw only this many of the most frequent edges")
                .at_least(1);
        }
    };

    static void ports(Ports& ports) {
        ports.input("log", types::log(), "The cases to draw");
        ports.output("diagram", types::diagram(), "For dot_sink and svg_sink");
    }

    DirectlyFollowsDiagram(const Options& options, Context context)
        : max_edges_{options.max_edges}, context_{context} {
        context.need_whole_input("draw the graph of a finished log");
    }

    void process(const Batch& batch) {
        const Traces log{batch};
        for (const std::uint32_t trace : log.rows()) counts_.add(flow_.read_trace(log, trace));
    }

    void finish() {
        std::vector<Edge> edges = get_edges_by_frequency();
        std::string title = "Directly-follows graph";
        if (edges.size() > max_edges_) {
            title += fmt::format(": the {} most frequent of {}", max_edges_,
                                 text::format_count(std::ssize(edges), "edge"));
            edges.resize(max_edges_);
        }
        diagram_.root().add_row().set("title", title).set("top_down", true);
        for (const Edge& edge : edges) {
            const std::size_t source = intern_node(edge.from);
            const std::size_t target = intern_node(edge.to);
            diagram_.table("edges")
                .add_row()
                .set("source", source)
                .set("target", target)
                .set("label", text::format_integer(edge.count))
                .set("weight", static_cast<double>(edge.count) / edges.front().count);
        }
        context_.emit(diagram_);
    }

private:
    using Edge = event_log::DirectlyFollows::Pair;

    static constexpr event_log::Activity start_node = UINT32_MAX;
    static constexpr event_log::Activity end_node = UINT32_MAX - 1;

    std::vector<Edge> get_edges_by_frequency() const {
        std::vector<Edge> edges;
        event_log::Activity activity = 0;
        for (const auto& activity_counts : counts_.get_activity_counts()) {
            if (activity_counts.starts > 0) {
                edges.push_back({start_node, activity, activity_counts.starts});
            }
            if (activity_counts.ends > 0) {
                edges.push_back({activity, end_node, activity_counts.ends});
            }
            ++activity;
        }
        std::ranges::copy(counts_.get_pairs(), std::back_inserter(edges));
        std::ranges::stable_sort(edges, std::greater{}, &Edge::count);
        return edges;
    }

    std::size_t intern_node(event_log::Activity activity) {
        const auto [entry, is_new] = nodes_.try_emplace(activity, nodes_.size());
        if (!is_new) return entry->second;
        const auto node = diagram_.table("nodes").add_row();
        if (activity == start_node) {
            node.set("label", "start").set("shape", "circle");
        } else if (activity == end_node) {
            node.set("label", "end").set("shape", "double_circle");
        } else {
            node.set(
                "label",
                fmt::format("{}\n{}", flow_.get_activities().get_name(activity).text(),
                            text::format_integer(counts_.get_activity_counts()[activity].events)));
        }
        return entry->second;
    }

    std::size_t max_edges_;
    Context context_;
    event_log::ControlFlow flow_;
    event_log::DirectlyFollows counts_;
    BatchBuilder diagram_{types::diagram()};
    boost::unordered_flat_map<event_log::Activity, std::size_t> nodes_;
};

}  // namespace

Component make_directly_follows_diagram() {
    return stage<DirectlyFollowsDiagram>("directly_follows_diagram",
                                         "Converts a log's directly-follows graph to a diagram");
}

}  // namespace knockon::discovery
