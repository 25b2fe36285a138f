#include "differences.hpp"

#include "schemas/table_header.hpp"

namespace knockon::evaluation {
namespace {

void write_difference(TableBuilder::Row row, const schemas::OutlierRow& outlier,
                      std::string_view found_by) {
    row.set("case", outlier.case_id)
        .set("from", outlier.segment.from)
        .set("to", outlier.segment.to)
        .set("start", outlier.start)
        .set("end", outlier.end)
        .set("found_by", found_by);
}

}  // namespace

DifferenceWriter::DifferenceWriter(Context context, std::size_t output,
                                   std::span<const std::size_t> sides)
    : context_{context}, output_{output}, sides_{sides} {
    schemas::emit_table_header(context, output, "Outliers that not every side has",
                               [](TableBuilder::Row row) { write_difference(row, {}, ""); });
}

void DifferenceWriter::add(const schemas::OutlierRow& outlier, OutlierJoin::Groups groups) {
    const auto has_outlier = [&](std::size_t input) { return groups[input].has_value(); };
    if (std::ranges::all_of(sides_, has_outlier) || std::ranges::none_of(sides_, has_outlier)) {
        return;
    }

    std::string found_by;
    for (const std::size_t input : sides_) {
        if (!has_outlier(input)) continue;
        if (!found_by.empty()) found_by += ' ';
        found_by += context_.inputs()[input].name;
    }
    write_difference(rows_.root().add_row(), outlier, found_by);
    context_.emit_if_full(rows_, output_);
}

}  // namespace knockon::evaluation
