#include <knockon/calendar.hpp>
#include <knockon/stage.hpp>

#include "cascade/delay_impact.hpp"
#include "graph/graphs.hpp"

namespace knockon::findings {
namespace {

class ImpactStage final {
public:
    static void ports(Ports& ports) {
        ports.input("cascades", types::cascades(), "The cascades to measure");
        ports.input("calendar", types::calendar(), "Measures lags in working time")
            .optional()
            .first();
        ports.output(
            "cascades", types::cascades(),
            "The input, with cases and excess on each cascade and node, and lag on each edge");
    }

    explicit ImpactStage(Context context) : context_{context} {}

    void process(const Batch& batch) {
        if (batch.is(types::calendar())) return calendar_.add(batch);
        const graph::GraphRows rows{batch};
        const cascade::MemberRows members{batch};
        out_.borrow_all(batch);
        for (const std::uint32_t row : rows.get_rows()) measure_cascade(rows, members, row);
        context_.emit(out_);
    }

    void state(Archive& archive) { archive(calendar_); }

private:
    void measure_cascade(const graph::GraphRows& rows, const cascade::MemberRows& members,
                         std::uint32_t row) {
        cascade::ImpactAccumulator cascade_impact;
        std::vector<Time> onsets;
        for (const std::uint32_t node : rows.nodes.rows_of(row)) {
            const std::vector<cascade::MemberOutlier> outliers = members.read_node_outliers(node);
            cascade::ImpactAccumulator{}.add(outliers).compute_total().write_columns(
                {out_.table("nodes"), node});
            cascade_impact.add(outliers);
            onsets.push_back(cascade::compute_onset(outliers));
        }
        const cascade::DelayImpact impact = cascade_impact.compute_total();
        TableBuilder::Row{out_.root(), row}
            .set("cases", impact.case_count)
            .set("excess", impact.excess);

        std::size_t edge = rows.edges.rows_of(row).first;
        for (const auto [source, target] : rows.read_graph(row).edges) {
            const Duration lag = calendar_.between(onsets[source], onsets[target]);
            TableBuilder::Row{out_.table("edges"), edge++}.set("lag", lag);
        }
    }

    Context context_;
    Calendar calendar_;
    BatchBuilder out_{types::cascades()};
};

}  // namespace

Component make_impact() {
    return stage<ImpactStage>("impact", "Adds cases, dates, excess delay and lags to cascades");
}

}  // namespace knockon::findings
