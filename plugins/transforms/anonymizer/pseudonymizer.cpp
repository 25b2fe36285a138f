#include "pseudonymizer.hpp"

#include <algorithm>

#include "io/json_writer.hpp"

namespace knockon::anonymizer {
namespace {

constexpr std::string_view case_column = "case";
/// In a stream, the number of cases is unknown.
constexpr std::size_t stream_case_digit_count = 9;

Type get_pseudonym_type(Type type) {
    return type == Type::integer || type == Type::boolean ? Type::text : type;
}

/// The result may borrow from `buffer`.
template <class T>
std::string_view format_value(T value, io::TextBuffer& buffer) {
    if constexpr (std::is_same_v<T, Symbol>) {
        return value.text();
    } else if constexpr (std::is_same_v<T, Text>) {
        return value.view();
    } else {
        buffer.clear();
        if constexpr (std::is_same_v<T, std::int64_t>) buffer.append_integer(value);
        if constexpr (std::is_same_v<T, double>) buffer.append_number(value);
        if constexpr (std::is_same_v<T, bool>) buffer.append_boolean(value);
        if constexpr (std::is_same_v<T, Time>) buffer.append_time(value);
        return buffer.get_view();
    }
}

/// Returns the cell that replaces a value of type T.
template <class T>
auto make_pseudonym_cell(PseudonymTable::Entry& entry) {
    if constexpr (std::is_same_v<T, double>) {
        return static_cast<double>(entry.number);
    } else if constexpr (std::is_same_v<T, Time>) {
        return Time{std::chrono::seconds{entry.number}};
    } else if constexpr (std::is_same_v<T, Symbol>) {
        if (!entry.symbol) entry.symbol = Symbol{entry.pseudonym};
        return entry.symbol;
    } else {
        return entry.pseudonym;
    }
}

void append_mapping_line(io::TextBuffer& lines, std::string_view column, auto pseudonym,
                         std::string_view value) {
    io::JsonWriter json{lines, io::JsonStyle::typed};
    json.write_value([&] {
        json.write_member("column", column);
        json.write_member("pseudonym", pseudonym);
        json.write_member("value", value);
    });
    lines.append('\n');
}

}  // namespace

bool Pseudonymizer::is_retained(std::string_view column) const {
    return std::ranges::contains(retained_columns_, column);
}

bool Pseudonymizer::is_replaced(AnyColumn column) const {
    const std::string_view name = column.name();
    return (column.is_attribute() || name == case_column || name == "resource") &&
           !is_retained(name);
}

PseudonymTable& Pseudonymizer::find_or_create_table(std::string_view column) {
    // A segment has the attributes of its start event under this prefix.
    constexpr std::string_view from_prefix = "from:";
    if (column.starts_with(from_prefix)) column.remove_prefix(from_prefix.size());
    const std::size_t digit_count = column == case_column ? stream_case_digit_count : 1;
    return tables_.try_emplace(std::string{column}, column, digit_count).first->second;
}

void Pseudonymizer::collect_cases(const Batch& batch) {
    if (is_retained(case_column)) return;
    if (!collected_cases_) collected_cases_.emplace("", 1);
    for (std::size_t index = 0; index < batch.type().table_count; ++index) {
        const Table table = batch.table(index);
        const Values<Text> cases = table.optional<Text>(case_column);
        if (!cases) continue;
        for (const std::uint32_t row : table.rows()) {
            if (!cases[row].view().empty()) collected_cases_->find_or_insert(cases[row]);
        }
    }
}

void Pseudonymizer::number_collected_cases() {
    if (!collected_cases_) return;
    std::vector<std::string_view> ids = collected_cases_->list_values();
    std::ranges::sort(ids);
    PseudonymTable table{case_column, std::to_string(ids.size()).size()};
    io::TextBuffer& lines = mapping_lines_.emplace_back();
    for (const std::string_view id : ids) {
        append_mapping_line(lines, case_column, table.find_or_insert(id).pseudonym, id);
    }
    tables_.emplace(case_column, std::move(table));
    collected_cases_.reset();
}

Batch Pseudonymizer::replace_values(const Batch& batch) {
    storage_ = {.batch = batch.abi()};
    const auto specs = tables_of(batch.type());
    mapping_lines_.resize(std::max(mapping_lines_.size(), specs.size()));
    for (std::size_t index = 0; index < specs.size(); ++index) {
        storage_.tables.push_back(replace_table(
            batch.table(index), specs[index].parent == KNOCKON_HEADER, mapping_lines_[index]));
    }
    storage_.batch.tables = storage_.tables.data();
    return Batch{storage_.batch};
}

KnockonTable Pseudonymizer::replace_table(Table table, bool is_header,
                                          io::TextBuffer& mapping_lines) {
    std::vector<KnockonColumn>& columns = storage_.columns.emplace_back();
    std::vector<ColumnBinding> bindings;
    std::list<ColumnBuilder> builders;
    for (const AnyColumn column : table.columns()) {
        if (!is_replaced(column)) {
            columns.push_back(column.abi());
            continue;
        }
        if (is_header) continue;
        // An attribute whose values differ in type has several columns, which may now coincide.
        const Type type = get_pseudonym_type(column.type());
        auto target = std::ranges::find_if(builders, [&](const ColumnBuilder& builder) {
            return builder.name() == column.name() && builder.type() == type;
        });
        if (target == builders.end()) {
            // The other flags describe the encoding of the original values.
            target = builders.emplace(target, column.name(), type,
                                      column.abi().flags & KNOCKON_ATTRIBUTE);
        }
        bindings.push_back({column, &*target, &find_or_create_table(column.name())});
    }
    // Row by row, so that the numbering does not depend on batch boundaries or column order.
    std::ranges::stable_sort(bindings, {},
                             [](const ColumnBinding& binding) { return binding.source.name(); });
    for (const std::uint32_t row : table.rows()) {
        for (const ColumnBinding& binding : bindings) {
            binding.source.visit(
                row, [&](auto value) { replace_cell(binding, row, value, mapping_lines); });
        }
    }
    for (ColumnBuilder& builder : builders) {
        builder.pad(table.size());
        columns.push_back(builder.abi());
    }
    storage_.builders.splice(storage_.builders.end(), builders);
    return {table.size(), columns.data(), columns.size(), table.abi().offsets};
}

template <class T>
void Pseudonymizer::replace_cell(const ColumnBinding& binding, std::size_t row, T value,
                                 io::TextBuffer& mapping_lines) {
    const std::string_view text = format_value(value, formatted_value_);
    // Analyses treat empty text as absent.
    if (text.empty()) return binding.target->set(row, value);
    PseudonymTable& pseudonyms = *binding.pseudonyms;
    const std::size_t known_count = pseudonyms.size();
    auto cell = make_pseudonym_cell<T>(pseudonyms.find_or_insert(text));
    binding.target->write<decltype(cell)>(row, 1)[0] = cell;
    if (pseudonyms.size() == known_count) return;
    append_mapping_line(mapping_lines, pseudonyms.get_column(), cell, text);
}

std::size_t Pseudonymizer::estimate_memory_usage() const {
    std::size_t byte_count = collected_cases_ ? collected_cases_->estimate_memory_usage() : 0;
    for (const auto& [column, table] : tables_) byte_count += table.estimate_memory_usage();
    for (const io::TextBuffer& lines : mapping_lines_) byte_count += lines.size();
    return byte_count;
}

void Pseudonymizer::state(Archive& archive) {
    std::map<std::string, std::vector<std::string>> values_by_column;
    for (const auto& [column, table] : tables_) {
        const std::vector<std::string_view> values = table.list_values();
        values_by_column[column].assign(values.begin(), values.end());
    }
    archive(values_by_column);
    if (!archive.restoring()) return;
    for (const auto& [column, values] : values_by_column) {
        PseudonymTable& table = find_or_create_table(column);
        for (const std::string& value : values) table.find_or_insert(value);
    }
}

}  // namespace knockon::anonymizer
