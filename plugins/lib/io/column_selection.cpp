#include "io/column_selection.hpp"

#include <knockon/types.hpp>

#include "event_log/segment_duration.hpp"

namespace knockon::io {

void ColumnSelection::declare(OptionList& list) {
    list.add("columns", names, "The attributes to write; computed columns are always written")
        .or_word("all");
}

void ColumnSelection::request_columns(const Context& context, std::size_t input) const {
    if (!names) return context.want_all_columns(input);
    for (const std::string& name : *names) context.require_column(name, Type::any, input);
}

ColumnSelection ColumnSelection::request_with_duration(const Context& context,
                                                       std::size_t input) const {
    request_columns(context, input);
    ColumnSelection extended = *this;
    if (context.inputs()[input].type->name == types::segments().name()) {
        context.want_column(event_log::duration_column, Type::any, input);
        if (names) extended.names->emplace_back(event_log::duration_column);
    }
    return extended;
}

bool ColumnSelection::is_selected(AnyColumn column) const {
    if (!names || !column.is_attribute()) return true;
    return std::ranges::contains(*names, column.name());
}

ProjectedBatch::ProjectedBatch(const Batch& batch, const ColumnSelection& selection)
    : columns_(batch.type().table_count), abi_{batch.abi()} {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        std::ranges::copy_if(batch.table(i).columns(), std::back_inserter(columns_[i]),
                             [&](AnyColumn column) { return selection.is_selected(column); });
        const KnockonTable& table = batch.table(i).abi();
        tables_.push_back({table.rows, columns_[i].data(), columns_[i].size(), table.offsets});
    }
    abi_.tables = tables_.data();
}

ColumnRank compute_column_rank(const KnockonTableSpec& spec, std::string_view name,
                               bool is_attribute) {
    for (std::size_t i = 0; i < spec.column_count; ++i) {
        if (name == spec.columns[i].name) return {i, {}};
    }
    if (is_attribute) return {spec.column_count + 1, name};
    return {spec.column_count, spec.column_count > 0 ? name : std::string_view{}};
}

std::vector<AnyColumn> sort_selected_columns(const KnockonTableSpec& spec, Table table,
                                             const ColumnSelection& selection) {
    std::vector<AnyColumn> columns;
    for (const AnyColumn column : table.columns()) {
        if (selection.is_selected(column)) columns.push_back(column);
    }
    std::ranges::stable_sort(columns, {}, [&](AnyColumn column) {
        return compute_column_rank(spec, column.name(), column.is_attribute());
    });
    return columns;
}

}  // namespace knockon::io
