#include <fmt/format.h>

#include <array>
#include <knockon/stage.hpp>

#include "graph/graph_match.hpp"
#include "text/number_text.hpp"

namespace knockon::evaluation {
namespace {

class PatternScore final {
public:
    static void ports(Ports& ports) {
        ports.input("found", types::patterns(), "The patterns to score");
        ports.input("truth", types::patterns(), "The expected patterns");
        ports.output("score", types::table(), "One row: f1, node_f1, mcs, found and planted");
    }

    explicit PatternScore(Context context) : context_{context} {
        context.need_whole_input("score a finished log");
    }

    void process(const Batch& batch) {
        const graph::GraphRows rows{batch};
        for (const std::uint32_t row : rows.get_rows()) {
            graphs_by_input_[batch.input()].push_back(
                graph::make_labelled_graph(rows.read_graph(row)));
        }
    }

    void finish() {
        const auto& [found, planted] = graphs_by_input_;
        const graph::Similarity score = graph::match_graphs(found, planted).mean;
        BatchBuilder out{types::table()};
        out.table("header").add_row().set("title", "Patterns against the planted cascades");
        const auto row = out.root().add_row();
        row.set("f1", score.f1).set("node_f1", score.node_f1).set("mcs", score.mcs);
        row.set("found", found.size()).set("planted", planted.size());
        context_.emit(out);

        context_.metric("f1", score.f1);
        context_.metric("node_f1", score.node_f1);
        context_.note(fmt::format("{} against {} planted: F1 {:.2f}, node F1 {:.2f}, MCS {:.2f}",
                                  text::format_count(std::ssize(found), "pattern"), planted.size(),
                                  score.f1, score.node_f1, score.mcs));
    }

private:
    Context context_;
    std::array<std::vector<graph::LabelledGraph>, 2> graphs_by_input_;
};

}  // namespace

Component make_pattern_score() {
    return stage<PatternScore>("pattern_score", "Scores patterns against the planted cascades");
}

}  // namespace knockon::evaluation
