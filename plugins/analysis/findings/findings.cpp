#include "schemas/findings.hpp"

#include <fmt/format.h>

#include <knockon/stage.hpp>
#include <ranges>
#include <set>

#include "event_log/declared_zone.hpp"
#include "overrepresented_values.hpp"
#include "pattern_findings.hpp"
#include "reconciliation.hpp"
#include "schemas/disruptions.hpp"
#include "text/number_text.hpp"
#include "tidy_tables.hpp"

namespace knockon::findings {
namespace {

class FindingsStage final {
public:
    struct Options : IncidentThresholds {
        std::size_t show = 8;

        void declare(OptionList& list) {
            list.add("min_cases", min_cases, "The minimum number of cases in an incident or jam")
                .at_least(1);
            list.add("significance", significance,
                     "The maximum p-value of an incident or jam, corrected for all segment entries")
                .above(0)
                .at_most(1);
            list.add("show", show, "The maximum number of findings to print");
        }
    };

    static void ports(Ports& ports) {
        ports.input("segments", types::segments(),
                    "All segment entries, from which baselines are fitted");
        ports.input("cascades", types::cascades(), "A builder's cascades and standalone outputs")
            .many();
        ports.input("patterns", types::patterns(), "The patterns among those cascades").optional();
        ports
            .input("log", types::log(),
                   "The source of over-represented resources and attribute values")
            .optional();
        ports.input("calendar", types::calendar(), "Measures durations in working time").optional();
        ports
            .input("disruptions", schemas::get_disruptions_type(),
                   "Root causes, and lasting conditions")
            .optional()
            .many();
        ports
            .input("waits", schemas::get_delayed_waits_type(),
                   "The waits that those delayed, for `cases`")
            .optional();
        ports.output("findings", schemas::get_findings_type(), "In descending order of excess");
        ports.output("table", types::table(), "One row for each finding");
        ports.output("steps", types::table(), "One row for each step of a finding");
        ports.output("cases", types::table(), "One row for each delayed wait of a finding");
    }

    FindingsStage(const Options& options, Context context)
        : options_{options}, context_{context}, cascades_{context} {
        context.need_whole_input("use the alerts of the live pipeline");
    }

    void plan() {
        for (const auto [index, input] : std::views::enumerate(context_.inputs())) {
            if (input.type->name == types::log().name()) context_.want_all_columns(index);
            has_root_causes_ |= input.type->name == schemas::get_disruptions_type().name();
        }
    }

    void start() {
        cascade_batches_ = context_.create_spool();
        delayed_waits_ = context_.create_spool();
    }

    void process(const Batch& batch) {
        if (batch.is(types::calendar())) return add_calendar(batch);
        if (batch.is(types::cascades())) return cascade_batches_->append(batch);
        if (batch.is(types::patterns())) return patterns_.append(batch);
        if (batch.is(schemas::get_disruptions_type())) return disruptions_.add(batch);
        if (batch.is(schemas::get_delayed_waits_type())) return delayed_waits_->append(batch);
        if (batch.is(types::log())) {
            if (const auto zone = event_log::find_declared_zone(batch)) declared_zone_ = *zone;
            if (!cases_) cases_.emplace(context_);
            return cases_->add(batch);
        }
        const SegmentRows rows{batch};
        for (const std::uint32_t row : rows.rows()) {
            samples_.add(rows.segment(row), rows.cases[row],
                         {rows.starts[row], rows.ends[row] - rows.starts[row]});
        }
    }

    void finish() {
        BaselineCache baselines{samples_, working_time_.get_calendar()};
        disruptions_.build_index();
        visit_cascades(baselines, [this](const Batch& batch) {
            cascades_.add(batch, has_root_causes_ ? options_.min_cases / 2 : options_.min_cases);
        });
        std::vector<Finding> ranked = rank_findings(baselines);
        if (cases_) find_overrepresented_values(ranked, cascades_, *cases_, baselines);

        const TextStyle style{working_time_, calendar_zone_.value_or(declared_zone_),
                              has_root_causes_};
        const bool is_too_small =
            ranked.empty() && baselines.get_max_entry_count() < min_sample_size;
        std::string summary =
            is_too_small ? format_too_small_summary(baselines) : format_summary(ranked, style);
        if (has_root_causes_ || context_.connected(cases_output)) {
            const Seconds unexplained = account_for_outliers(ranked, baselines);
            if (has_root_causes_ && !is_too_small)
                summary += format_coverage(ranked, unexplained,
                                           disruptions_.get_first_tested_time(), style);
        }

        BatchBuilder out{schemas::get_findings_type()};
        const auto header = out.table("header").add_row();
        header.set("summary", summary).set("too_small", is_too_small);
        if (!working_time_.get_calendar().empty())
            header.set("working_day", working_time_.get_day_length());
        for (const Finding& finding : ranked) write_finding(finding, style, baselines, out);
        context_.emit(out);
        if (context_.connected(table_output))
            emit_findings_table(ranked, style, context_, table_output);
        if (context_.connected(steps_output))
            emit_steps_table(ranked, baselines, context_, steps_output);
        print_findings(summary, ranked, style);
    }

private:
    static constexpr std::size_t table_output = 1;
    static constexpr std::size_t steps_output = 2;
    static constexpr std::size_t cases_output = 3;
    /// In a smaller sample, a jam that affects a tenth of the entries is rarely significant.
    static constexpr std::int64_t min_sample_size = 100;

    static std::string format_too_small_summary(const BaselineCache& baselines) {
        return fmt::format(
            "The log is too small to judge: its busiest step has {}, and it takes about {} to tell "
            "a jam from chance.",
            text::format_count(baselines.get_max_entry_count(), "wait"), min_sample_size);
    }

    void add_calendar(const Batch& batch) {
        working_time_.add(batch);
        const auto zones = batch.root().optional<Symbol>("timezone");
        if (batch.size() > 0 && zones.has(0)) calendar_zone_ = zones[0].text();
    }

    /// Where the detector gave the outliers no `excess`, it is their duration beyond the median.
    void visit_cascades(BaselineCache& baselines, const std::function<void(const Batch&)>& visit) {
        cascade_batches_->for_each([&](const Batch& batch) {
            const graph::GraphRows rows{batch};
            const schemas::OutlierColumns members{rows.members};
            if (members.excess) return visit(batch);
            BatchBuilder completed{types::cascades()};
            completed.borrow_all(batch);
            for (const std::uint32_t node : rows.nodes.rows()) {
                const Seconds median{baselines.get_baseline(rows.get_segment(node)).get_median()};
                for (const std::uint32_t row : rows.members.rows_of(node)) {
                    const Seconds duration = working_time_.get_calendar().between(
                        members.starts[row], members.ends[row]);
                    TableBuilder::Row{completed.table("members"), row}.set(
                        "excess", std::max(duration - median, Seconds{0}));
                }
            }
            visit(completed.view());
        });
    }

    std::vector<Finding> rank_findings(BaselineCache& baselines) {
        std::vector<Finding> ranked =
            make_pattern_findings(patterns_.view(), cascades_, working_time_.get_calendar());
        if (has_root_causes_) {
            ranked =
                reconcile_findings(disruptions_, std::move(ranked), cascades_, baselines, options_);
        } else {
            ranked.append_range(find_incidents(cascades_, ranked, baselines, options_));
        }
        // A step that is still stopped needs action, whatever it has cost so far.
        std::ranges::stable_sort(ranked, std::greater{}, [](const Finding& finding) {
            return std::tuple{finding.is_ongoing() && finding.cause->kind == "outage",
                              finding.impact.excess,
                              finding.cascades.empty() ? 0 : -finding.cascades.front()->id};
        });
        return ranked;
    }

    /// Emits the table of cases, and returns the excess of the outliers that are in no finding.
    Seconds account_for_outliers(std::span<const Finding> ranked, BaselineCache& baselines) {
        // By whether the cascade is standalone, its id, and the segment.
        std::map<std::tuple<bool, std::int64_t, std::uint64_t>, std::int64_t> ranks;
        for (const auto& [index, finding] : std::views::enumerate(ranked)) {
            if (finding.is_built_on_disruptions()) continue;
            for (const Finding::Node& node : finding.nodes) {
                const std::set<const cascade::NodeOutliers*> ranges{std::from_range,
                                                                    node.outlier_ranges};
                for (const cascade::StoredCascade* cascade : finding.cascades) {
                    if (!ranges.contains(cascade->find_node_outliers(node.segment))) continue;
                    ranks.try_emplace({cascade->nodes.size() == 1, cascade->id, node.segment.key()},
                                      index + 1);
                }
            }
        }
        std::optional<CasesTable> table;
        if (context_.connected(cases_output))
            table.emplace(ranked, working_time_.get_calendar(), context_, cases_output);
        Seconds unexplained{};
        visit_cascades(baselines, [&](const Batch& batch) {
            const graph::GraphRows rows{batch};
            const schemas::OutlierColumns members{rows.members};
            for (const std::uint32_t cascade : rows.get_rows()) {
                const RowRange nodes = rows.nodes.rows_of(cascade);
                for (const std::uint32_t node : nodes) {
                    const Segment segment = rows.get_segment(node);
                    const auto rank =
                        ranks.find({nodes.size() == 1, rows.ids[cascade], segment.key()});
                    for (const std::uint32_t row : rows.members.rows_of(node)) {
                        if (rank != ranks.end()) {
                            if (table) table->add_outlier(rank->second, members, row, segment);
                        } else if (disruptions_.find_cause(segment.to, members.ends[row]) ==
                                   nullptr) {
                            unexplained += Seconds{members.excess[row]};
                        }
                    }
                }
            }
        });
        if (table) {
            delayed_waits_->for_each([&](const Batch& batch) { table->add_delayed_waits(batch); });
            table->finish();
        }
        return unexplained;
    }

    void print_findings(std::string summary, std::span<const Finding> ranked,
                        const TextStyle& style) const {
        if (options_.show == 0) return;
        const auto shown = ranked.first(std::min(ranked.size(), options_.show));
        if (shown.size() < ranked.size())
            summary += fmt::format(" The {} that cost most:", shown.size());
        context_.print(format_terminal_text(summary, shown, style));
    }

    Options options_;
    Context context_;
    bool has_root_causes_ = false;
    time::WorkingTime working_time_;
    std::optional<std::string> calendar_zone_;
    std::string declared_zone_ = "UTC";
    statistics::SegmentSampler samples_;
    std::optional<Spool> cascade_batches_;
    std::optional<Spool> delayed_waits_;
    cascade::CascadeSet cascades_;
    DisruptionSet disruptions_;
    BatchBuilder patterns_{types::patterns()};
    std::optional<CaseSample> cases_;
};

}  // namespace

Component make_findings() {
    return stage<FindingsStage>("findings",
                                "Ranks disruptions, patterns and jams, and describes each in text");
}

}  // namespace knockon::findings
