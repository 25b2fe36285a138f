#include <fmt/core.h>

#include <knockon/rule.hpp>

#include "authoring/strategy_probe.hpp"

namespace knockon::host {
namespace {

/// Builds nodes from the first sample outliers, and checks the rule's verdicts on the following
/// ones.
class RuleChecker final {
public:
    using Strategy = Rule;
    static const DataType& input_type() { return types::outliers(); }

    RuleChecker(const Rule& rule, const Batch& batch, std::span<const KnockonNeed> needs)
        : rule_{rule} {
        const SegmentRows rows{batch};
        for (std::uint32_t row = 0; row < node_outlier_count + query_outlier_count; ++row)
            add_outlier(rows, row, needs);
        for (const KnockonOutlier& outlier : std::span{outliers_}.first(node_outlier_count)) {
            add_to_node(outlier);
        }
        for (const auto& members : members_) {
            nodes_.push_back({sizeof(KnockonNode), members[0]->from, members[0]->to, members.data(),
                              members.size()});
        }
        for (const KnockonNode& node : nodes_) active_.push_back(&node);
    }

    std::string check_empty_input() const {
        rule_.judge(&outliers_[0], {}, {});
        return "it accepts an empty list of nodes";
    }

    std::string check_batch_sizes() const {
        return for_each_pair(
            "the same verdicts singly and together",
            [&](Outlier outlier, Node node, Verdict verdict) {
                return rule_.judge(outlier, node) == verdict
                           ? nullptr
                           : "the verdict differs between a single and a batched call";
            });
    }

    std::string check_values() const {
        return for_each_pair("a valid verdict", [](Outlier, Node, Verdict verdict) {
            return verdict <= Verdict::absorb ? nullptr : "it returned an invalid verdict";
        });
    }

    std::string check_shortcuts() const {
        return for_each_pair(
            "keys() reaches every node that judge() relates",
            [&](Outlier outlier, Node node, Verdict verdict) {
                return verdict == Verdict::unrelated || is_reachable(outlier, node)
                           ? nullptr
                           : "judge() relates them, but keys() does not reach the node";
            });
    }

private:
    static constexpr std::size_t node_outlier_count = 100;
    static constexpr std::size_t query_outlier_count = 40;
    static constexpr Verdict unset{0xFF};

    void add_outlier(const SegmentRows& rows, std::uint32_t row,
                     std::span<const KnockonNeed> needs) {
        std::vector<KnockonCell>& cells = cells_.emplace_back();
        for (const KnockonNeed& need : needs) {
            KnockonCell& cell = cells.emplace_back();
            const KnockonColumn* column =
                need.name != nullptr ? rows.table.find(need.name, Type{need.type}) : nullptr;
            cell.present = column != nullptr && AnyColumn{*column}.visit(row, [&](auto value) {
                std::memcpy(&cell.value, &value, sizeof(value));
            });
        }
        outliers_.push_back({sizeof(KnockonOutlier), rows.from[row].id(), rows.to[row].id(),
                             rows.starts[row].time_since_epoch().count(),
                             rows.ends[row].time_since_epoch().count(),
                             rows.table.column<double>("score")[row],
                             detail::to_abi(rows.cases[row]), cells.data()});
    }

    /// Consecutive outliers of one segment share a node.
    void add_to_node(const KnockonOutlier& outlier) {
        if (members_.empty() || members_.back()[0]->from != outlier.from) members_.emplace_back();
        members_.back().push_back(&outlier);
    }

    bool is_reachable(Outlier outlier, Node node) const {
        const Keys query_keys = rule_.keys(outlier);
        if (query_keys.seeks_all() || outlier.segment() == node.segment()) return true;
        return std::ranges::any_of(node.outliers(), [&](Outlier member) {
            const Keys member_keys = rule_.keys(member);
            return std::ranges::find_first_of(query_keys.sought(), member_keys.offered()) !=
                   query_keys.sought().end();
        });
    }

    /// `find_violation` returns null for a valid pair.
    std::string for_each_pair(
        const char* success_message,
        const std::function<const char*(Outlier, Node, Verdict)>& find_violation) const {
        std::size_t related_count = 0;
        for (const KnockonOutlier& abi_outlier : std::span{outliers_}.last(query_outlier_count)) {
            const Outlier outlier{&abi_outlier};
            std::vector<Verdict> verdicts(active_.size(), unset);
            rule_.judge(outlier, active_, verdicts);
            for (std::size_t i = 0; i < active_.size(); ++i) {
                const Node node{active_[i]};
                related_count += verdicts[i] != Verdict::unrelated;
                const char* violation = find_violation(outlier, node, verdicts[i]);
                if (violation == nullptr) continue;
                throw std::runtime_error{
                    fmt::format("for an outlier of {} -> {} and a node of {} -> {}, {}",
                                outlier.segment().from.text(), outlier.segment().to.text(),
                                node.segment().from.text(), node.segment().to.text(), violation)};
            }
        }
        return fmt::format("{} ({} pairs, {} related)", success_message,
                           query_outlier_count * active_.size(), related_count);
    }

    const Rule& rule_;
    std::list<std::vector<KnockonCell>> cells_;
    std::vector<KnockonOutlier> outliers_;
    std::vector<std::vector<const KnockonOutlier*>> members_;
    std::vector<KnockonNode> nodes_;
    std::vector<const KnockonNode*> active_;
};

}  // namespace

Component make_rule_probe() {
    return stage<StrategyProbe<RuleChecker>>("(rule)", "");
}

}  // namespace knockon::host
