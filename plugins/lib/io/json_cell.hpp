#pragma once

#include <knockon/builder.hpp>

#include "io/json_writer.hpp"

namespace knockon::io {

/// Sets a cell of the last row of `table` to the array or object that `write(json_writer)` writes.
/// A JSON sink nests it; other sinks write it as text.
void write_json_cell(TableBuilder& table, std::string_view column,
                     std::invocable<JsonWriter&> auto write) {
    TextBuffer text;
    JsonWriter json{text, JsonStyle::typed};
    write(json);
    table.column(column, Type::text, KNOCKON_JSON).set(table.size() - 1, Text{text.get_view()});
}

}  // namespace knockon::io
