#include "tabular/flat_layout.hpp"

#include <fmt/core.h>

#include <knockon/types.hpp>

namespace knockon::tabular {
namespace {

/// The column names that the readers detect first, and that pm4py expects.
constexpr std::pair<std::string_view, std::string_view> standard_headers[] = {
    {"case", "case:concept:name"},
    {"activity", "concept:name"},
    {"time", "time:timestamp"},
    {"start_time", "start_timestamp"},
    {"lifecycle", "lifecycle:transition"},
    {"resource", "org:resource"},
    {"bridged", "knockon:bridged"}};

std::vector<std::size_t> find_table_path(const KnockonType& type, std::size_t table) {
    std::vector<std::size_t> path{table};
    while (type.tables[path.front()].parent >= 0) {
        path.insert(path.begin(), type.tables[path.front()].parent);
    }
    return path;
}

std::vector<std::size_t> select_table_path(const KnockonType& type,
                                           const std::optional<std::string>& table) {
    std::vector<std::size_t> deepest_path;
    std::string table_names;
    for (std::size_t i = 0; i < type.table_count; ++i) {
        std::vector<std::size_t> path = find_table_path(type, i);
        if (table == type.tables[i].name) return path;
        if (path.size() > deepest_path.size()) deepest_path = std::move(path);
        table_names += fmt::format("{}\"{}\"", i > 0 ? ", " : "", type.tables[i].name);
    }
    if (!table) return deepest_path;
    throw OptionError{"table", fmt::format("the type \"{}\" has no table \"{}\"; it has {}",
                                           type.name, *table, table_names)};
}

bool has_any_value(AnyColumn column, RowRange rows) {
    const auto bridged = column.name() == "bridged" ? column.as<bool>() : Values<bool>{};
    for (const std::uint32_t row : rows) {
        if (bridged ? bridged[row] : column.visit(row, [](auto) {})) return true;
    }
    return false;
}

}  // namespace

FlatLayout::FlatLayout(const KnockonType& type, const std::optional<std::string>& table,
                       io::ColumnSelection selection, bool is_live)
    : type_{&type},
      selection_{std::move(selection)},
      is_live_{is_live},
      table_path_{select_table_path(type, table)},
      is_event_log_{(type.name == types::log().name() && table_path_.size() == 2) ||
                    type.name == types::events().name()} {
    for (std::size_t level = 0; level < table_path_.size(); ++level) {
        const KnockonTableSpec& spec = type.tables[table_path_[level]];
        for (const KnockonColumnSpec& column : std::span{spec.columns, spec.column_count}) {
            if (is_live || !is_event_log_ || column.optional == 0) add_field({level, column.name});
        }
    }
    if (!is_live || !selection_.names) return;
    for (const std::string& name : *selection_.names) {
        const bool is_trace_attribute = is_event_log_ && name.starts_with("case:");
        add_field({is_trace_attribute ? 0 : table_path_.size() - 1, name, true});
    }
}

std::vector<FlatLayout::Field> FlatLayout::find_missing_fields(const Batch& batch) const {
    std::vector<Field> missing_fields;
    for (std::size_t level = 0; level < table_path_.size(); ++level) {
        const Table table = batch.table(table_path_[level]);
        for (const AnyColumn column : table.columns()) {
            if (has_field(level, column.name()) || !selection_.is_selected(column)) continue;
            // The set of all-null attribute columns in a batch depends on the batch boundaries.
            const bool needs_value = !is_live_ && (is_event_log_ || column.is_attribute());
            if (needs_value && !has_any_value(column, table.rows())) continue;
            missing_fields.push_back({level, std::string{column.name()}, column.is_attribute()});
        }
    }
    return missing_fields;
}

void FlatLayout::add_field(const Field& field) {
    if (has_field(field.level, field.name)) return;
    const auto get_sort_key = [&](const Field& other) {
        const KnockonTableSpec& spec = type_->tables[table_path_[other.level]];
        const io::ColumnRank rank = io::compute_column_rank(spec, other.name, other.is_attribute);
        return std::tuple{other.is_attribute, other.level, rank};
    };
    fields_.insert(std::ranges::upper_bound(fields_, get_sort_key(field), {}, get_sort_key), field);
}

std::vector<std::string> FlatLayout::build_headers() const {
    std::vector<std::string> names;
    names.reserve(fields_.size());
    for (const Field& field : fields_) {
        names.push_back(is_event_log_ ? build_event_header(field) : build_nested_header(field));
    }
    return names;
}

bool FlatLayout::has_field(std::size_t level, std::string_view name) const {
    return std::ranges::any_of(
        fields_, [&](const Field& field) { return field.level == level && field.name == name; });
}

std::string FlatLayout::build_event_header(const Field& field) const {
    const bool is_event_field = field.level + 1 == table_path_.size();
    for (const auto& [name, header] : standard_headers) {
        if (field.name == name) return std::string{header};
        if (field.name == header) return (is_event_field ? "event:" : "case:") + field.name;
    }
    return is_event_field && field.level > 0 && has_field(0, field.name) ? "event:" + field.name
                                                                         : field.name;
}

std::string FlatLayout::build_nested_header(const Field& field) const {
    for (std::size_t inner_level = field.level + 1; inner_level < table_path_.size();
         ++inner_level) {
        if (!has_field(inner_level, field.name)) continue;
        return fmt::format("{}.{}", type_->tables[table_path_[field.level]].name, field.name);
    }
    return field.name;
}

}  // namespace knockon::tabular
