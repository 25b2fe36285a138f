#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include <knockon/stage.hpp>
#include <ranges>

#include "conformance_rows.hpp"
#include "event_log/control_flow.hpp"
#include "schemas/table_header.hpp"
#include "text/number_text.hpp"

namespace knockon::discovery {
namespace {

constexpr std::size_t max_states_limit = 1'000'000'000;

class Conformance final {
public:
    struct Options {
        std::size_t max_states = 5'000'000;

        void declare(OptionList& list) {
            list.add("max_states", max_states,
                     "Stop the run if one trace needs more states than this; each takes about 100 "
                     "bytes")
                .between(1, max_states_limit);
        }
    };

    static void ports(Ports& ports) {
        ports.input("log", types::log(), "The cases to measure against, usually unfiltered");
        ports.input("model", get_process_tree_type(), "One process tree, or several to compare")
            .many();
        ports.output("quality", types::table(),
                     "Deviations, fitness, precision and F-score of each model");
        ports.output("cases", types::table(), "Each case's deviations from each model");
    }

    Conformance(const Options& options, Context context)
        : max_states_{options.max_states}, context_{context}, models_(context.inputs().size()) {
        context.need_whole_input("measure a model against a finished log");
    }

    void start() {
        if (context_.connected(cases_output)) case_spool_ = context_.create_spool();
    }

    void process(const Batch& batch) {
        if (batch.is(types::log())) return add_cases(Traces{batch});
        std::ranges::move(read_models(batch), std::back_inserter(models_[batch.input()]));
    }

    void finish() {
        std::vector<Evaluation> evaluations;
        for (auto&& [input, models] : std::views::zip(context_.inputs(), models_)) {
            for (Model& model : models) {
                evaluations.push_back(evaluate_input(input.name, std::move(model), evaluations));
            }
        }
        report_quality(context_, quality_output, variants_, evaluations);
        if (case_spool_) emit_cases(evaluations);
    }

private:
    enum Output : std::uint8_t { quality_output, cases_output };

    void add_cases(const Traces& log) {
        std::vector<std::int64_t> variants;
        for (const std::uint32_t trace : log.rows()) {
            variants.push_back(
                static_cast<std::int64_t>(variants_.add(flow_.read_trace(log, trace))));
        }
        if (!case_spool_ || variants.empty()) return;
        BatchBuilder rows{types::table()};
        rows.root().add_rows(log.size());
        rows.root().borrow("case", log.cases.data());
        rows.root().borrow("variant", variants.data());
        case_spool_->append(rows.view());
    }

    Evaluation evaluate_input(const char* name, Model model,
                              std::span<const Evaluation> previous_evaluations) {
        Evaluation evaluation{name, std::move(model), flow_.get_activities().get_names()};
        const std::size_t log_activity_count = evaluation.activities.size();
        const StateSpace space{evaluation.model.tree, evaluation.activities};
        if (evaluation.activities.size() > log_activity_count) {
            context_.note(fmt::format("the log lacks {} of the activities in {}, such as \"{}\"",
                                      evaluation.activities.size() - log_activity_count, name,
                                      evaluation.activities[log_activity_count]));
        }
        evaluation.min_run_length = space.get_min_length(space.get_initial_state());
        // Different filters often yield the same model, which is then evaluated once.
        for (const Evaluation& other : previous_evaluations) {
            if (other.model.tree != evaluation.model.tree) continue;
            evaluation.quality = other.quality;
            return evaluation;
        }
        evaluation.quality = compute_quality(name, space);
        return evaluation;
    }

    Quality compute_quality(const char* name, const StateSpace& space) const {
        try {
            return tbb::task_arena{static_cast<int>(context_.threads())}.execute(
                [&] { return evaluate_model(variants_, space, max_states_); });
        } catch (const TooManyStates&) {
            const std::size_t suggested_limit = std::min(4 * max_states_, max_states_limit);
            throw std::runtime_error{fmt::format(
                "the state space of \"{}\" is too large: aligning one trace takes more "
                "than {}, so there is no exact result; use a model with less "
                "concurrency or shorter traces, or raise the limit with {}",
                name, text::format_count(static_cast<std::int64_t>(max_states_), "state"),
                context_.flag("max_states", std::to_string(suggested_limit)))};
        }
    }

    void emit_cases(std::span<const Evaluation> evaluations) {
        const auto set_row_key = [&](TableBuilder::Row row, Text id, const Evaluation& evaluation) {
            row.set("case", id);
            return evaluations.size() > 1 ? row.set("model", evaluation.name) : row;
        };
        schemas::emit_table_header(context_, cases_output, "Deviations by case", [&](auto row) {
            fill_case_row(set_row_key(row, {}, {}), 0, {}, {});
        });
        BatchBuilder rows{types::table()};
        case_spool_->for_each([&](const Batch& batch) {
            const auto ids = batch.root().column<Text>("case");
            const auto variants = batch.root().column<std::int64_t>("variant");
            for (const std::uint32_t index : batch.root().rows()) {
                const std::size_t variant = variants[index];
                for (const Evaluation& evaluation : evaluations) {
                    fill_case_row(set_row_key(rows.root().add_row(), ids[index], evaluation),
                                  std::ssize(variants_[variant]),
                                  evaluation.quality.deviating_moves[variant], evaluation);
                }
                context_.emit_if_full(rows, cases_output);
            }
        });
        context_.emit(rows, cases_output);
    }

    std::size_t max_states_;
    Context context_;
    /// By input, so that the order is that of the pipeline file.
    std::vector<std::vector<Model>> models_;
    event_log::ControlFlow flow_;
    Variants variants_;
    std::optional<Spool> case_spool_;  ///< Each case's id and variant, if `cases` is connected.
};

}  // namespace

Component make_conformance() {
    return stage<Conformance>(
        "conformance", "Measures fitness and precision by optimal alignments and escaping edges");
}

}  // namespace knockon::discovery
