#include "parsing/rows/attribute_columns.hpp"

namespace knockon::parsing {
namespace {

void write_value(ColumnBuilder& column, std::size_t row, std::string_view text) {
    read_value(column.type(), text, [&]<class T>(T value) { column.write<T>(row, 1)[0] = value; });
}

}  // namespace

AttributeColumns::AttributeColumns(const EventPlan& plan, std::span<const ValueKinds> kinds,
                                   TableBuilder& cases, TableBuilder& events)
    : layout_{plan.get_layout()} {
    const std::vector<std::string> names = plan.get_attribute_names();
    columns_.resize(names.size());
    for (std::size_t index = 0; index < names.size(); ++index) {
        const bool is_case_attribute = names[index].starts_with("case:");
        TableBuilder& table = is_case_attribute ? cases : events;
        const Type type = select_column_type(index < kinds.size() ? kinds[index] : 0);
        const std::uint32_t flags = names[index] == "bridged" ? 0 : KNOCKON_ATTRIBUTE;
        columns_[index] = {&table.column(names[index], type, flags), &table, is_case_attribute};
    }
}

void AttributeColumns::write(const EventRecord& record, std::size_t case_row,
                             std::size_t event_row) {
    for_each_attribute(record, layout_, [&](std::size_t index, std::string_view text) {
        Column& column = columns_[index];
        if (!column.is_case_attribute) {
            write_value(*column.builder, event_row, text);
        } else if (std::exchange(column.last_row, case_row) != case_row) {
            write_value(*column.builder, case_row, text);
            column.last_value = text;
        } else if (text != column.last_value) {
            ++conflict_count_;
        }
    });
}

void AttributeColumns::end_batch() {
    for (Column& column : columns_) {
        column.builder->pad(column.table->size());
        column.last_row = SIZE_MAX;
    }
}

}  // namespace knockon::parsing
