#include <knockon/stage.hpp>

#include "cascade/active_nodes.hpp"
#include "cascade/closed_cascade.hpp"
#include "cascade/outlier_sorter.hpp"

namespace knockon::builders {
namespace {

using cascade::Cascade;
using cascade::CascadeNode;

/// Adds an edge to each group from every earlier group that overlaps it in time and that `rule`
/// relates to its first outlier. A group is active from its first start to its last end.
void link_groups(Cascade& graph, const Rule& rule) {
    cascade::ActiveNodes active;
    for (const CascadeNode* ordered_node : graph.get_ordered_nodes()) {
        CascadeNode& group = *graph.nodes[ordered_node->get_segment()];
        const Outlier first = group.members.front();
        while (active.find_min_heat_node() != nullptr &&
               active.find_min_heat_node()->heat < first.start()) {
            active.deactivate_node(*active.find_min_heat_node());
        }
        for (const CascadeNode* earlier :
             active.find_candidates(group.get_segment(), rule.keys(first))) {
            if (rule.judge(first, earlier) == Verdict::unrelated) continue;
            group.sources.insert(earlier->get_segment());
        }
        active.set_heat(group,
                        Outlier{std::ranges::max(group.members, {}, &KnockonOutlier::end)}.end());
        for (const Outlier member : group.members) active.index_keys(group, rule.keys(member));
    }
}

/// After Toosinezhad et al.: a group is the outliers of one segment that start in one interval.
class BatchCascades final {
public:
    struct Options {
        Duration interval = std::chrono::days{7};
        Rule rule{"shared_activity"};

        void declare(OptionList& list) {
            list.add("interval", interval,
                     "The length of an interval; the first begins at midnight UTC before the first "
                     "outlier")
                .above(0);
            list.add("rule", rule, "Decides which groups of outliers are related");
        }
    };

    static void ports(Ports& ports) {
        ports.input("outliers", types::outliers(), "In any order");
        ports.output("cascades", types::cascades(),
                     "A graph, not always connected, for each interval that has outliers");
    }

    BatchCascades(const Options& options, Context context) : options_{options}, context_{context} {
        context.need_whole_input("cascade_builder needs no batches");
    }

    void process(const Batch& batch) { sorter_.add(batch); }

    void finish() {
        while (!sorter_.is_exhausted()) {
            cascade::MemberSlots slots;
            graph_.append_member_slots(slots);
            for (const KnockonOutlier& outlier : sorter_.load_next_chunk(slots))
                add_outlier(outlier);
            if (sorter_.is_exhausted()) close_graph();
            context_.emit(out_);
        }
    }

private:
    void add_outlier(const KnockonOutlier& outlier) {
        const Time start = Outlier{&outlier}.start();
        if (!origin_) origin_ = floor<std::chrono::days>(start);
        const std::int64_t interval = (start - *origin_) / options_.interval;
        if (std::exchange(interval_index_, interval) != interval) close_graph();

        const Segment segment = Outlier{&outlier}.segment();
        std::unique_ptr<CascadeNode>& group = graph_.nodes[segment];
        if (!group) group = std::make_unique<CascadeNode>(graph_, segment);
        group->add_outlier(&outlier);
    }

    void close_graph() {
        if (graph_.nodes.empty()) return;
        link_groups(graph_, options_.rule);
        cascade::ClosedCascade{graph_}.write_to(store_, out_);
        if (out_.table("members").size() >= context_.batch_rows()) context_.emit(out_);
        graph_ = Cascade{.id = graph_.id + 1};
    }

    const Options& options_;
    Context context_;
    cascade::OutlierStore store_{context_.needs()};
    cascade::OutlierSorter sorter_{context_, store_};
    std::optional<Time> origin_;
    std::int64_t interval_index_ = 0;
    Cascade graph_{.id = 1};
    BatchBuilder out_{types::cascades()};
};

}  // namespace

Component make_batch_cascades() {
    return stage<BatchCascades>("batch_cascades",
                                "Builds one graph of outliers for each fixed interval");
}

}  // namespace knockon::builders
