#include "conformance_rows.hpp"

#include <fmt/format.h>

#include <knockon/types.hpp>

#include "text/number_text.hpp"
#include "text/text_table.hpp"

namespace knockon::discovery {
namespace {

void publish_metrics(Context context, const Quality& quality, const std::string& prefix) {
    context.metric(prefix + "deviations", static_cast<double>(quality.deviations));
    context.metric(prefix + "fitness", quality.fitness);
    context.metric(prefix + "precision", quality.precision);
    context.metric(prefix + "f_score", quality.f_score);
}

std::string format_quality_table(std::span<const Evaluation> evaluations) {
    const auto format_score = [](double value) { return fmt::format("{:.3f}", value); };
    std::vector<text::TextRow> rows{{"model", "deviations", "fitness", "precision", "f_score"}};
    for (const Evaluation& evaluation : evaluations) {
        const Quality& quality = evaluation.quality;
        rows.push_back({evaluation.name, text::format_integer(quality.deviations),
                        format_score(quality.fitness), format_score(quality.precision),
                        format_score(quality.f_score)});
    }
    return fmt::to_string(fmt::join(text::align_columns(rows), "\n"));
}

std::optional<std::string> join_activities(std::span<const Move> moves, Move::Kind kind,
                                           std::span<const std::string> names) {
    std::string list;
    for (const Move move : moves) {
        if (move.kind != kind) continue;
        if (!list.empty()) list += " | ";
        list += names[move.activity];
    }
    if (list.empty()) return std::nullopt;
    return list;
}

}  // namespace

void report_quality(Context context, std::size_t output, const Variants& log,
                    std::span<const Evaluation> evaluations) {
    // Scores are undefined for a log without cases.
    const bool has_cases = log.get_total_cases() > 0;
    const auto get_score = [&](double value) {
        return has_cases ? std::optional{value} : std::nullopt;
    };

    BatchBuilder rows{types::table()};
    rows.table("header").add_row().set("title", "Model quality");
    for (const Evaluation& evaluation : evaluations) {
        const Quality& quality = evaluation.quality;
        rows.root()
            .add_row()
            .set("model", evaluation.name)
            .set("deviations", quality.deviations)
            .set("worst", quality.worst_case_cost)
            .set("fitness", get_score(quality.fitness))
            .set("precision", get_score(quality.precision))
            .set("f_score", get_score(quality.f_score))
            .set("cases", log.get_total_cases())
            .set("fitting_cases", quality.fitting_cases)
            .set("mined_cases", evaluation.model.cases)
            .set("mined_events", evaluation.model.events);
        const std::string prefix = evaluations.size() == 1 ? "" : evaluation.name + '_';
        if (has_cases) publish_metrics(context, quality, prefix);
    }
    context.emit(rows, output);
    context.print(has_cases ? format_quality_table(evaluations)
                            : "The log has no cases to score a model on.");
}

void fill_case_row(TableBuilder::Row row, std::int64_t event_count, std::span<const Move> moves,
                   const Evaluation& evaluation) {
    row.set("events", event_count)
        .set("deviations", moves.size())
        .set("fitness", compute_fitness(std::ssize(moves), event_count + evaluation.min_run_length))
        .set("unexpected", join_activities(moves, Move::Kind::log, evaluation.activities))
        .set("missing", join_activities(moves, Move::Kind::model, evaluation.activities));
}

}  // namespace knockon::discovery
