#include <knockon/stage.hpp>

#include "comparison_result.hpp"
#include "differences.hpp"
#include "input_roles.hpp"
#include "schemas/comparison.hpp"

namespace knockon::evaluation {
namespace {

class CompareStage final {
public:
    struct Options {
        std::optional<std::string> truth;
        bool print = true;

        void declare(OptionList& list) {
            list.add("truth", truth,
                     "The ground truth input; auto selects an input named truth, such as log.truth")
                .or_word("auto");
            list.add("print", print, "Prints the comparison as a table");
        }
    };

    enum Output : std::uint8_t { comparison_output, differences_output };

    static void ports(Ports& ports) {
        ports
            .input("sides", types::outliers(),
                   "Two or more inputs of one type. Optionally also a ground truth and, for "
                   "graphs, the outliers for the chance test")
            .or_type(types::cascades())
            .or_type(types::patterns())
            .many();
        ports.input("calendar", types::calendar(), "Measures lags in working time").optional();
        ports.output("comparison", schemas::get_comparison_type(),
                     "The metrics and matched graphs");
        ports.output(
            "differences", types::table(),
            "The outliers missing from some inputs; `found_by` lists the inputs that have each");
    }

    CompareStage(const Options& options, Context context)
        : options_{options},
          context_{context},
          roles_{context.inputs(), options.truth},
          outlier_join_{context} {
        context.need_whole_input("compare the results of a complete log");
        for (const Input& input : context.inputs()) {
            ComparisonInput& side = inputs_.emplace_back();
            side.name = input.name;
            side.type = input.type->name;
        }
    }

    /// Requests no columns: attributes do not pass through this stage.
    void plan() {}

    void process(const Batch& batch) {
        if (batch.is(types::calendar())) return working_time_.add(batch);
        ComparisonInput& side = inputs_[batch.input()];
        if (batch.input() != roles_.reference) join_outliers(batch, side.row_count, *outlier_join_);
        side.add(batch);
    }

    void finish() {
        tabulate_outliers();
        const ComparisonResult result{compute_all_input_metrics(), compute_pair_metrics()};
        BatchBuilder out{schemas::get_comparison_type()};
        write_comparison(result, out);
        context_.emit(out, comparison_output);
        for (const PairMetrics& pair : result.pairs) count_unmatched(pair);
        if (options_.print) context_.print(format_comparison(result));
        for (const InputMetrics& metrics : result.input_metrics) {
            const std::string& name = metrics.side->name;
            if (const auto lift = metrics.get_mean_lift()) context_.metric(name + ".lift", *lift);
            if (metrics.f1) context_.metric(name + ".f1", *metrics.f1);
        }
        if (const auto index = result.pairs[0].agreement) context_.metric("agreement", *index);
    }

private:
    using InputPair = std::pair<std::size_t, std::size_t>;

    std::vector<InputPair> list_input_pairs() const {
        std::vector<InputPair> pairs;
        for (std::size_t first = 0; first < roles_.sides.size(); ++first) {
            for (const std::size_t second : std::span{roles_.sides}.subspan(first + 1)) {
                pairs.emplace_back(roles_.sides[first], second);
            }
        }
        return pairs;
    }

    /// Fills `outlier_tables_`, and emits the differences.
    void tabulate_outliers() {
        for (const InputPair& pair : list_input_pairs()) outlier_tables_.try_emplace(pair);
        for (const std::size_t side : roles_.sides) {
            if (roles_.truth) outlier_tables_.try_emplace({side, *roles_.truth});
        }
        std::optional<DifferenceWriter> differences;
        if (context_.connected(differences_output)) {
            differences.emplace(context_, differences_output, roles_.sides);
        }
        outlier_join_->for_each(
            [&](const schemas::OutlierRow& outlier, OutlierJoin::Groups groups) {
                for (auto& [pair, table] : outlier_tables_) {
                    table.add(groups[pair.first], groups[pair.second]);
                }
                if (differences) differences->add(outlier, groups);
            });
        outlier_join_.reset();
        if (differences) differences->finish();
    }

    std::vector<InputMetrics> compute_all_input_metrics() const {
        std::vector<std::string> names;
        names.reserve(roles_.sides.size());
        for (const std::size_t input : roles_.sides) names.push_back(inputs_[input].name);
        const std::vector<std::string> settings =
            find_distinct_settings(context_.pipeline(), names);
        std::vector<InputMetrics> results;
        results.reserve(roles_.sides.size());
        for (const std::size_t input : roles_.sides) {
            results.push_back(compute_input_metrics(input, settings[results.size()]));
        }
        return results;
    }

    InputMetrics compute_input_metrics(std::size_t input, const std::string& settings) const {
        const ComparisonInput& side = inputs_[input];
        const auto links = side.type == "outliers" ? link_adjacent_segments(side) : side.links;
        InputMetrics metrics{&side, settings, links.size(), {}, {}};
        const ComparisonInput& reference = roles_.reference ? inputs_[*roles_.reference] : side;
        // A cascade's own outliers would bias the test: they were selected for temporal proximity.
        if (reference.type == "outliers") {
            metrics.lift = compute_lift(links, reference, working_time_);
        }
        if (const auto truth = roles_.truth) {
            metrics.f1 = compute_f1_against_truth(side, inputs_[*truth],
                                                  outlier_tables_.at({input, *truth}));
        }
        return metrics;
    }

    std::vector<PairMetrics> compute_pair_metrics() const {
        std::vector<PairMetrics> results;
        for (const InputPair& pair : list_input_pairs()) {
            const ComparisonInput& left = inputs_[pair.first];
            const ComparisonInput& right = inputs_[pair.second];
            const ContingencyTable& outliers = outlier_tables_.at(pair);
            results.push_back({&left, &right, compute_overlaps(left, right, outliers),
                               compute_agreement(left, right, outliers),
                               find_best_matches(left, right)});
        }
        return results;
    }

    void count_unmatched(const PairMetrics& pair) const {
        const auto is_equal = [](const graph::GraphPair& match) {
            return match.similarity.f1 == 1;
        };
        const auto attempted_count =
            std::ranges::count_if(pair.matches, is_equal) + std::int64_t{max_unequal_graphs};
        for (const ComparisonInput* side : {pair.left, pair.right}) {
            context_.count("small graphs with no equal, left unmatched",
                           std::max<std::int64_t>(0, std::ssize(side->graphs) - attempted_count));
        }
    }

    Options options_;
    Context context_;
    InputRoles roles_;
    std::optional<OutlierJoin> outlier_join_;
    std::map<InputPair, ContingencyTable> outlier_tables_;
    std::vector<ComparisonInput> inputs_;
    time::WorkingTime working_time_;
};

}  // namespace
Component make_compare() {
    return stage<CompareStage>("compare",
                               "Measures the overlap between several results, and ranks them");
}

}  // namespace knockon::evaluation
