#include "io/json_row_writer.hpp"

namespace knockon::io {

void JsonRowWriter::bind_batch(const Batch& batch) {
    const auto specs = tables_of(batch.type());
    layouts_.assign(specs.size(), {});
    for (std::size_t table = 0; table < specs.size(); ++table) {
        const KnockonTableSpec& spec = specs[table];
        for (const AnyColumn column : sort_selected_columns(spec, batch.table(table), selection_)) {
            layouts_[table].members.push_back({encode_json_key(column.name()), column});
        }
        if (spec.parent < 0) continue;
        layouts_[spec.parent].children.push_back(
            {encode_json_key(spec.name), table, batch.table(table)});
    }
}

void JsonRowWriter::write_row(TextBuffer& out, std::size_t row, std::size_t table) {
    JsonWriter json{out, JsonStyle::typed};
    json.write_value([&] { write_members(json, row, layouts_[table]); });
}

void JsonRowWriter::write_members(JsonWriter& json, std::size_t row, const TableLayout& layout) {
    for (const Member& member : layout.members) {
        member.column.visit(row, [&]<class T>(T value) {
            json.write_encoded_key(member.key);
            if constexpr (std::same_as<T, Symbol>) {
                json.write_encoded_value(symbols_[value]);
            } else if constexpr (std::same_as<T, Text>) {
                const bool is_json = (member.column.abi().flags & KNOCKON_JSON) != 0;
                is_json ? json.write_encoded_value(value) : json.write_value(value);
            } else {
                json.write_value(value);
            }
        });
    }
    for (const Child& child : layout.children) {
        json.write_encoded_key(child.key);
        json.write_array([&] {
            for (const std::uint32_t child_row : child.rows.rows_of(row)) {
                json.write_value([&] { write_members(json, child_row, layouts_[child.table]); });
            }
        });
    }
}

}  // namespace knockon::io
