#include "overrepresented_values.hpp"

#include <fmt/format.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <ranges>

#include "event_log/lifecycle.hpp"
#include "statistics/chance_model.hpp"

namespace knockon::findings {
namespace {

/// One traversal of a segment by a case.
struct Traversal {
    std::uint32_t trace;
    std::uint32_t from_event;
    std::uint32_t to_event;
};

/// A categorical case or event attribute. Time and floating-point columns are excluded.
struct Attribute {
    static std::vector<Attribute> list_attributes(const Traces& log) {
        std::vector<Attribute> attributes;
        for (const bool is_case_level : {true, false}) {
            for (const AnyColumn column : (is_case_level ? log.traces : log.events).columns()) {
                if (!column.is_attribute() || column.type() == Type::time ||
                    column.type() == Type::number)
                    continue;
                attributes.push_back({column, is_case_level ? &Traversal::trace
                                              : column.name() == "resource"
                                                  ? &Traversal::to_event
                                                  : &Traversal::from_event});
            }
        }
        return attributes;
    }

    /// Calls `visitor` with the value as text, unless the value is absent.
    void visit_value(Traversal traversal, auto visitor) const {
        column.visit(traversal.*row, [&]<class T>(T value) {
            if constexpr (std::is_same_v<T, Symbol>) visitor(value.text());
            if constexpr (std::is_same_v<T, Text>) visitor(value.view());
            if constexpr (std::is_integral_v<T>) visitor(fmt::to_string(value));
        });
    }

    AnyColumn column;
    std::uint32_t Traversal::* row;
};

struct ValueCounts {
    double outlier_count = 0;
    double period_count = 0;
    /// Outside the node's periods: all traversals, and those above the segment's median.
    double other_count = 0;
    double other_long_count = 0;
};

template <class T>
using StringMap = std::map<std::string, T, std::less<>>;

struct NodeCounts {
    bool is_in_period(Time start) const {
        const auto next = periods.upper_bound(start);
        return next != periods.begin() && start <= std::prev(next)->second;
    }

    Finding::Node* node = nullptr;
    Seconds median{};
    /// The first and last start of the outliers in each cascade.
    std::map<Time, Time> periods;
    ValueCounts total;
    /// By attribute, then by value.
    StringMap<StringMap<ValueCounts>> values;
    double test_count = 0;
};

class ValueCounter final {
public:
    ValueCounter(std::span<Finding> findings, const cascade::CascadeSet& cascades,
                 CaseSample& cases, BaselineCache& baselines)
        : cases_{cases}, calendar_{baselines.get_calendar()} {
        // A bound on the nodes of one segment keeps the counting linear.
        constexpr std::size_t max_nodes_per_segment = 16;
        for (Finding& finding : findings) {
            for (Finding::Node& node : finding.nodes) {
                if (node.impact.outlier_count < min_case_count ||
                    by_segment_[node.segment].size() == max_nodes_per_segment)
                    continue;
                by_segment_[node.segment].push_back(nodes_.size());
                NodeCounts& counts = nodes_.emplace_back(
                    &node, Seconds{baselines.get_baseline(node.segment).get_median()});
                for (const cascade::NodeOutliers* range : node.outlier_ranges) {
                    const std::vector<cascade::MemberOutlier> outliers =
                        cascades.load_outliers(*range);
                    counts.periods[outliers.front().start] = outliers.back().start;
                    for (const cascade::MemberOutlier& outlier : outliers) {
                        if (!cases.contains(outlier.case_key)) continue;
                        outlier_nodes_[{outlier.case_key,
                                        outlier.start.time_since_epoch().count()}] =
                            nodes_.size() - 1;
                    }
                }
            }
        }
    }

    /// Keeps the values that many of a node's outliers have. Returns whether there are any.
    bool count_outlier_values() {
        visit_traversals([this](std::size_t index, const Traces& log, Traversal traversal,
                                std::span<const Attribute> attributes) {
            const auto outlier =
                outlier_nodes_.find({cascade::hash_case_id(log.cases[traversal.trace]),
                                     log.times[traversal.from_event].time_since_epoch().count()});
            if (outlier == outlier_nodes_.end() || outlier->second != index) return;
            ++nodes_[index].total.outlier_count;
            for (const Attribute& attribute : attributes) {
                attribute.visit_value(traversal, [&](std::string_view value) {
                    if (value.empty()) return;
                    ++nodes_[index]
                          .values[std::string{attribute.column.name()}][std::string{value}]
                          .outlier_count;
                });
            }
        });
        constexpr double min_share = 0.3;
        for (NodeCounts& node : nodes_) {
            const double min_count =
                std::max<double>(min_case_count, min_share * node.total.outlier_count);
            for (auto& values : std::views::values(node.values)) {
                node.test_count += values.size() * nodes_.size();
                std::erase_if(values, [=](const auto& entry) {
                    return entry.second.outlier_count < min_count;
                });
            }
            std::erase_if(node.values, [](const auto& entry) { return entry.second.empty(); });
        }
        return std::ranges::any_of(nodes_,
                                   [](const NodeCounts& node) { return !node.values.empty(); });
    }

    void count_other_traversals() {
        visit_traversals([this](std::size_t index, const Traces& log, Traversal traversal,
                                std::span<const Attribute> attributes) {
            NodeCounts& node = nodes_[index];
            if (node.values.empty()) return;
            const Time start = log.times[traversal.from_event];
            const bool is_in_period = node.is_in_period(start);
            const bool is_long =
                calendar_.between(start, log.times[traversal.to_event]) > node.median;
            const auto count_traversal = [=](ValueCounts& counts) {
                ++(is_in_period ? counts.period_count : counts.other_count);
                if (!is_in_period && is_long) ++counts.other_long_count;
            };
            count_traversal(node.total);
            for (const Attribute& attribute : attributes) {
                const auto values = node.values.find(attribute.column.name());
                if (values == node.values.end()) continue;
                attribute.visit_value(traversal, [&](std::string_view value) {
                    const auto counts = values->second.find(value);
                    if (counts != values->second.end()) count_traversal(counts->second);
                });
            }
        });
    }

    const std::vector<NodeCounts>& get_nodes() const { return nodes_; }

private:
    /// A value that fewer cases share could identify them.
    static constexpr std::int64_t min_case_count = 10;

    void visit_traversals(auto visit) {
        if (nodes_.empty()) return;
        event_log::LifecycleClassifier lifecycles;
        std::vector<std::uint32_t> events;
        cases_.for_each_batch([&](const Traces& log) {
            const std::vector<Attribute> attributes = Attribute::list_attributes(log);
            if (attributes.empty()) return;
            for (const std::uint32_t trace : log.rows()) {
                if (!cases_.contains(cascade::hash_case_id(log.cases[trace]))) continue;
                events.clear();
                lifecycles.select_completions(log, trace, events);
                for (const auto [from, to] : std::views::pairwise(events)) {
                    const auto* indices =
                        by_segment_.find({log.activities[from], log.activities[to]});
                    if (indices == nullptr) continue;
                    for (const std::size_t index : *indices)
                        visit(index, log, Traversal{trace, from, to}, attributes);
                }
            }
        });
    }

    CaseSample& cases_;
    const Calendar& calendar_;
    std::vector<NodeCounts> nodes_;
    PerSegment<std::vector<std::size_t>> by_segment_;
    /// By case and start.
    boost::unordered_flat_map<std::pair<cascade::CaseKey, std::int64_t>, std::size_t>
        outlier_nodes_;
};

bool may_be_result_of_delay(std::string_view attribute, const ValueCounts& counts) {
    constexpr double min_other_count = 10;
    constexpr double max_long_share = 0.7;
    return attribute != "resource" &&
           (counts.other_count < min_other_count ||
            counts.other_long_count > max_long_share * counts.other_count);
}

std::vector<OverrepresentedValue> select_overrepresented_values(const NodeCounts& node) {
    constexpr double significance = 0.01;
    constexpr double min_lift = 1.5;
    constexpr std::size_t max_value_count = 3;
    std::multimap<double, OverrepresentedValue> by_p_value;
    for (const auto& [attribute, values] : node.values) {
        for (const auto& [value, counts] : values) {
            const OverrepresentedValue candidate{attribute, value,
                                                 counts.outlier_count / node.total.outlier_count,
                                                 counts.period_count / node.total.period_count};
            if (candidate.share < min_lift * candidate.baseline_share ||
                may_be_result_of_delay(attribute, counts))
                continue;
            const double p_value = statistics::compute_binomial_tail(
                static_cast<std::size_t>(counts.outlier_count),
                static_cast<std::size_t>(node.total.outlier_count), candidate.baseline_share);
            if (p_value * node.test_count <= significance) by_p_value.emplace(p_value, candidate);
        }
    }
    return by_p_value | std::views::values | std::views::take(max_value_count) |
           std::ranges::to<std::vector>();
}

}  // namespace

void find_overrepresented_values(std::span<Finding> findings, const cascade::CascadeSet& cascades,
                                 CaseSample& cases, BaselineCache& baselines) {
    ValueCounter counter{findings, cascades, cases, baselines};
    if (!counter.count_outlier_values()) return;
    counter.count_other_traversals();
    for (const NodeCounts& counts : counter.get_nodes())
        counts.node->overrepresented_values = select_overrepresented_values(counts);
}

}  // namespace knockon::findings
