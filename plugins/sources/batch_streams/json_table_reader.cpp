#include "json_table_reader.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <knockon/types.hpp>

#include "time/time_text.hpp"

namespace knockon::batch_streams {
namespace {

using Element = simdjson::dom::element;

const KnockonColumnSpec* find_column_spec(const KnockonTableSpec& table, std::string_view name) {
    for (const KnockonColumnSpec& column : std::span{table.columns, table.column_count}) {
        if (name == column.name) return &column;
    }
    return nullptr;
}

const KnockonColumnSpec* find_declared_column(const KnockonType& type, std::size_t table,
                                              std::string_view name) {
    if (const auto* column = find_column_spec(type.tables[table], name)) return column;
    const bool is_outlier_table =
        type.name == types::cascades().name() && table == table_index(type, "members");
    return is_outlier_table ? find_column_spec(tables_of(types::outliers())[0], name) : nullptr;
}

Type infer_type(std::string_view name, Element value) {
    if (value.is_bool()) return Type::boolean;
    if (value.is_int64()) return Type::integer;
    if (value.is_number()) return Type::number;
    if (name == "resource" || name == "from:resource") return Type::symbol;
    const std::string_view text = value.is_string() ? value.get_string().value() : "";
    const auto time = time::parse_iso_time(text);
    return time && time::format_iso_time(time->clock) == text ? Type::time : Type::text;
}

template <class T>
std::optional<T> convert_value(Element value) {
    if constexpr (std::is_arithmetic_v<T>) {
        T number{};
        return value.get(number) == simdjson::SUCCESS ? std::optional{number} : std::nullopt;
    } else {
        std::string_view text;
        if (value.get(text) != simdjson::SUCCESS) return std::nullopt;
        if constexpr (std::same_as<T, Time>) {
            const auto time = time::parse_iso_time(text);
            return time ? std::optional{time->clock} : std::nullopt;
        } else {
            return T{text};
        }
    }
}

void set_cell(BatchBuilder& out, std::size_t table, std::string_view name, Element value) {
    const KnockonColumnSpec* declared = find_declared_column(out.type(), table, name);
    const Type type = declared != nullptr ? Type{declared->type} : infer_type(name, value);
    const bool is_attribute = declared == nullptr && out.type().carries_attributes != 0;
    TableBuilder& rows = out.table(table);
    if (declared != nullptr && type == Type::text && (value.is_array() || value.is_object())) {
        const std::string json = simdjson::minify(value);
        return rows.column(name, type, KNOCKON_JSON).set(rows.size() - 1, Text{json});
    }
    ColumnBuilder& column = is_attribute ? rows.attribute(name, type) : rows.column(name, type);
    with_type(type, [&]<class T>(T) {
        const std::optional<T> cell = convert_value<T>(value);
        if (!cell) {
            throw std::runtime_error{fmt::format("\"{}\" takes {} values, not {:.60}", name,
                                                 name_of(type), simdjson::minify(value))};
        }
        column.set(rows.size() - 1, *cell);
    });
}

std::optional<std::size_t> find_child_table(const KnockonType& type, std::size_t table,
                                            std::string_view name) {
    for (std::size_t child = table + 1; child < type.table_count; ++child) {
        const KnockonTableSpec& spec = type.tables[child];
        if (spec.parent == static_cast<std::int32_t>(table) && name == spec.name) return child;
    }
    return std::nullopt;
}

void add_object(BatchBuilder& out, std::size_t table, Element row) {
    if (!row.is_object()) throw std::runtime_error{"a row must be a JSON object"};
    const simdjson::dom::object object = row.get_object().value();
    const KnockonTableSpec& spec = out.type().tables[table];
    for (const KnockonColumnSpec& column : std::span{spec.columns, spec.column_count}) {
        Element value;
        const bool is_present =
            object[column.name].get(value) == simdjson::SUCCESS && !value.is_null();
        if (is_present || column.optional != 0) continue;
        throw std::runtime_error{fmt::format("\"{}\" is missing in {}", column.name, spec.name)};
    }
    out.table(table).add_row();
    for (const auto [name, value] : object) {
        const auto child =
            value.is_array() ? find_child_table(out.type(), table, name) : std::nullopt;
        if (child) {
            const simdjson::dom::array items = value.get_array().value();
            for (const Element item : items) add_object(out, *child, item);
        } else if (!value.is_null()) {
            set_cell(out, table, name, value);
        }
    }
}

}  // namespace

struct JsonTableReader::Parser : simdjson::dom::parser {};

JsonTableReader::JsonTableReader(std::string name, JsonSplitter::ChunkReader read_chunk)
    : source_name_{std::move(name)},
      splitter_{std::move(read_chunk)},
      parser_{std::make_unique<Parser>()} {}

JsonTableReader::JsonTableReader(std::string name, std::string json)
    : JsonTableReader{std::move(name), [remaining = std::move(json)](std::string& chunk) mutable {
                          chunk = std::exchange(remaining, {});
                      }} {}

JsonTableReader::~JsonTableReader() = default;

bool JsonTableReader::read_row(BatchBuilder& out, std::size_t table) {
    ++row_count_;
    try {
        if (!splitter_.read_object(object_)) return false;
        object_.reserve(object_.size() + simdjson::SIMDJSON_PADDING);
        Element row;
        if (const auto error = parser_->parse(object_).get(row)) {
            throw JsonSyntaxError{simdjson::error_message(error)};
        }
        add_object(out, table, row);
        return true;
    } catch (const JsonSyntaxError& error) {
        throw std::runtime_error{fmt::format("{} is not valid JSON at row {}: {}", source_name_,
                                             row_count_, error.what())};
    } catch (const std::exception& error) {
        throw std::runtime_error{
            fmt::format("{}, row {}: {}", source_name_, row_count_, error.what())};
    }
}

}  // namespace knockon::batch_streams
