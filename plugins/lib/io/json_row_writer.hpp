// Rows of any data type as JSON.
#pragma once

#include "io/column_selection.hpp"
#include "io/json_writer.hpp"

namespace knockon::io {

/// Writes a row as a single-line object in `JsonStyle::typed`. Child tables are arrays under their
/// names, and null values are omitted.
class JsonRowWriter final {
public:
    explicit JsonRowWriter(ColumnSelection selection = {}) : selection_{std::move(selection)} {}

    /// `batch` must outlive the following calls of `write_row`.
    void bind_batch(const Batch& batch);

    void write_row(TextBuffer& out, std::size_t row, std::size_t table = 0);

private:
    /// `key` is a result of `encode_json_key`, here and in `Child`.
    struct Member {
        std::string key;
        AnyColumn column;
    };

    struct Child {
        std::string key;
        std::size_t table;
        Table rows;
    };

    struct TableLayout {
        std::vector<Member> members;
        std::vector<Child> children;
    };

    void write_members(JsonWriter& json, std::size_t row, const TableLayout& layout);

    ColumnSelection selection_;
    std::vector<TableLayout> layouts_;
    EncodedSymbolCache symbols_{append_json_string};
};

}  // namespace knockon::io
