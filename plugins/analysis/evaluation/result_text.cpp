#include <fmt/core.h>

#include <algorithm>

#include "comparison_result.hpp"
#include "text/number_text.hpp"
#include "text/text_table.hpp"

namespace knockon::evaluation {
namespace {

std::string format_size(std::size_t count) {
    return text::format_integer(static_cast<std::int64_t>(count));
}

std::string format_metric(std::optional<double> value) {
    return value ? fmt::format("{:.2f}", *value) : "-";
}

std::string format_input_metrics(const std::vector<InputMetrics>& input_metrics) {
    std::vector<text::TextRow> rows{
        {"side", input_metrics[0].side->type, "segments", "links", "beyond chance", "lift"}};
    if (input_metrics[0].f1) rows[0].emplace_back("F1");
    for (const InputMetrics& metrics : input_metrics) {
        const ComparisonInput& side = *metrics.side;
        rows.push_back({side.name, format_size(side.row_count), format_size(side.segments.size()),
                        format_size(metrics.link_count),
                        metrics.lift ? format_size(metrics.lift->significant_link_count) : "-",
                        format_metric(metrics.get_mean_lift())});
        if (metrics.f1) rows.back().push_back(format_metric(metrics.f1));
    }
    const std::vector<std::string> lines = text::align_columns(rows);
    std::string text = lines[0] + '\n';
    for (std::size_t index = 0; index < input_metrics.size(); ++index) {
        const std::string& settings = input_metrics[index].settings;
        text += lines[index + 1] + (settings.empty() ? "" : "  " + settings) + '\n';
    }
    return text;
}

std::string format_pair_metrics(const PairMetrics& pair) {
    std::vector<text::TextRow> rows{
        {"", "shared", "only " + pair.left->name, "only " + pair.right->name}};
    for (const auto& [item_kind, shared, only_left, only_right] : pair.overlaps) {
        rows.push_back(
            {item_kind, format_size(shared), format_size(only_left), format_size(only_right)});
    }
    std::string text;
    for (const std::string& line : text::align_columns(rows)) text += line + '\n';
    if (pair.agreement) {
        text += fmt::format("agreement (adjusted Rand index): {:.2f}\n", *pair.agreement);
    }
    constexpr std::size_t max_shown_matches = 3;
    const std::size_t shown_count = std::min(max_shown_matches, pair.matches.size());
    for (const auto& [left, right, similarity] : std::span{pair.matches}.first(shown_count)) {
        text += fmt::format("best match: {} #{} and {} #{}, {:.0f}% alike\n", pair.left->name,
                            pair.left->graphs[left].id, pair.right->name,
                            pair.right->graphs[right].id, 100 * similarity.f1);
    }
    return text;
}

}  // namespace

std::string format_summary(const ComparisonResult& result) {
    const bool has_truth = result.input_metrics[0].f1.has_value();
    if (!has_truth && !result.input_metrics[0].lift) {
        return "For each side's lift over chance, add the detector's stage to the inputs.";
    }
    const auto get_quality = [&](const InputMetrics& metrics) {
        return has_truth ? metrics.f1.value_or(0) : metrics.get_mean_lift().value_or(1);
    };
    std::vector<InputMetrics> ranked = result.input_metrics;
    std::ranges::stable_sort(ranked, std::greater{}, get_quality);
    const auto& [best, next] = std::tie(ranked[0], ranked[1]);
    if (!has_truth && get_quality(best) <= 1) {
        return "No side's links recur more often than by chance.";
    }

    const char* const measure = has_truth ? "F1" : "lift";
    if (format_metric(get_quality(best)) == format_metric(get_quality(next))) {
        return fmt::format("{} and {} are level: {} {:.2f}.", best.side->name, next.side->name,
                           measure, get_quality(best));
    }
    return fmt::format("{}{} {}: {} {:.2f}, against {:.2f} for {}.", best.side->name,
                       best.settings.empty() ? "" : ", with " + best.settings + ',',
                       has_truth ? "comes nearest to the truth" : "lies furthest above chance",
                       measure, get_quality(best), get_quality(next), next.side->name);
}

std::string format_comparison(const ComparisonResult& result) {
    std::string text = format_input_metrics(result.input_metrics);
    for (const PairMetrics& pair : result.pairs) text += '\n' + format_pair_metrics(pair);
    return text + '\n' + format_summary(result) + '\n';
}

}  // namespace knockon::evaluation
