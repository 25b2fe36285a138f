#include "xes/attribute_columns.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

#include "parsing/rows/limits.hpp"
#include "text/number_text.hpp"
#include "xes/xml_scanner.hpp"

namespace knockon::log_readers::xes {
namespace {

/// Calls `visit` with `value` converted to its column's type.
template <typename Visit>
void visit_cell(const Value& value, Visit visit) {
    switch (value.type) {
        case Tag::date: return visit(Time{Duration{value.number}});
        case Tag::integer: return visit(value.number);
        case Tag::real: return visit(std::bit_cast<double>(value.number));
        case Tag::boolean: return visit(value.text == "true");
        default: return visit(Text{value.text});
    }
}

}  // namespace

void AttributeColumns::add(const Value& value, const Item& item) {
    Key& key = find_or_add_key(value.key, item);
    Part& part = value.type == Tag::nested ? key.nested : key.own;
    if (!part.column) return;
    if (!value.parsed || value.key.data() == nullptr) {
        ++unreadable_count_;
    } else if (std::exchange(part.last_row, total_row_count_) == total_row_count_) {
        ++duplicate_count_;
    } else {
        visit_cell(value, [&]<class T>(T cell) {
            ColumnBuilder*& column = key.columns[std::to_underlying(value.type)];
            if (column == nullptr) {
                column = &table_.column(*part.column, type_of<T>,
                                        event_log::xes::get_column_flags(value.type));
            }
            column->set(row_, cell);
        });
    }
}

AttributeColumns::Key& AttributeColumns::find_or_add_key(std::string_view name, const Item& item) {
    if (previous_key_ != nullptr && previous_key_->next != nullptr &&
        are_keys_equal(previous_key_->next->name, name)) {
        return *(previous_key_ = previous_key_->next);
    }
    Key* key = nullptr;
    if (const auto found = by_name_.find(name); found != by_name_.end()) {
        key = found->second;
    } else if (keys_.size() < parsing::max_columns) {
        key = &keys_.emplace_back(
            Key{std::string{name}, {namer_(name, false)}, {namer_(name, true)}});
        by_name_.emplace(key->name, key);
    } else {
        throw xml::SyntaxError{
            item.position, fmt::format("the log exceeds the limit of {} different attribute keys",
                                       text::format_integer(parsing::max_columns))};
    }
    if (previous_key_ != nullptr) previous_key_->next = key;
    return *(previous_key_ = key);
}

void AttributeColumns::append_column_names(std::vector<std::string>& names) const {
    for (const Key& key : keys_) {
        if (key.own.column) names.push_back(*key.own.column);
    }
}

}  // namespace knockon::log_readers::xes
