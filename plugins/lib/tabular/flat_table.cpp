#include "tabular/flat_table.hpp"

#include <fmt/core.h>

#include <ranges>

#include "event_log/segment_duration.hpp"

namespace knockon::tabular {

void FlatTableOptions::declare(OptionList& list) {
    list.add("table", table,
             "The table to write, with the columns of its ancestor tables; auto selects "
             "the innermost")
        .or_word("auto");
    columns.declare(list);
}

FlatRow::FlatRow(const FlatLayout& layout, const Batch& batch)
    : is_event_log_{layout.is_event_log()}, current_rows_(layout.get_table_path().size()) {
    for (const std::size_t table : layout.get_table_path()) tables_.push_back(batch.table(table));
    for (const FlatLayout::Field& field : layout.get_fields()) {
        sources_.push_back({field.level, {}});
        for (const AnyColumn column : tables_[field.level].columns()) {
            if (column.name() == field.name) sources_.back().columns.push_back(column);
        }
    }
}

FlatTable::FlatTable(Context context, const FlatTableOptions& options, std::size_t input)
    : context_{context},
      type_{context.inputs()[input].type},
      is_live_{context.is_live()},
      selection_{options.columns.request_with_duration(context, input)},
      layout_{*type_, options.table, selection_, is_live_},
      buffer_{context, *type_} {}

void FlatTable::add_batch(const Batch& batch) {
    count_log_attributes(batch);
    for (const FlatLayout::Field& field : layout_.find_missing_fields(batch)) add_field(field);
    if (is_live_) return;
    const io::ProjectedBatch projected{batch, selection_};
    profile_columns(projected.get_view());
    if (has_rows(batch)) buffer_.add(projected.get_view());
}

std::vector<FlatColumn> FlatTable::freeze_columns() {
    is_frozen_ = true;
    std::vector<FlatColumn> columns;
    const std::vector<std::string> headers = layout_.build_headers();
    for (const auto& [field, header] : std::views::zip(layout_.get_fields(), headers)) {
        ColumnProfile profile = is_live_ ? ColumnProfile::make_for_unknown_values()
                                         : profiles_[{field.level, field.name}];
        const KnockonTableSpec& table = type_->tables[layout_.get_table_path()[field.level]];
        for (const KnockonColumnSpec& spec : std::span{table.columns, table.column_count}) {
            if (field.name == spec.name) profile.add_type(Type{spec.type});
        }
        columns.push_back({header, field.is_attribute, profile});
    }
    return columns;
}

void FlatTable::state(Archive& archive) {
    archive(layout_, is_frozen_, buffer_);
    if (!archive.restoring()) return;
    buffer_.for_each_batch([&](const Batch& batch) { profile_columns(batch); });
}

void FlatTable::add_field(FlatLayout::Field field) {
    if (type_->name == types::segments().name() && field.name == event_log::duration_column) {
        // A resumed file keeps the header that it has.
        if (is_frozen_) return;
        field.is_attribute = false;
    }
    if (!is_frozen_) return layout_.add_field(field);
    throw std::runtime_error{
        fmt::format("the column \"{}\" first appeared after the header was written; list the "
                    "attributes to write with {}, or use json_sink",
                    field.name, context_.flag("columns", "[\"" + field.name + "\"]"))};
}

void FlatTable::profile_columns(const Batch& batch) {
    for (std::size_t level = 0; level < layout_.get_table_path().size(); ++level) {
        const Table table = batch.table(layout_.get_table_path()[level]);
        for (const AnyColumn column : table.columns()) {
            profiles_[{level, std::string{column.name()}}].add_values(column, table.rows());
        }
    }
}

void FlatTable::count_log_attributes(const Batch& batch) const {
    if (!batch.is(types::log()) || !layout_.is_event_log()) return;
    const auto is_selected = [&](AnyColumn column) { return selection_.is_selected(column); };
    context_.count("attributes of the whole log left out (table = \"header\" writes them)",
                   std::ranges::count_if(batch.table("header").columns(), is_selected));
}

}  // namespace knockon::tabular
