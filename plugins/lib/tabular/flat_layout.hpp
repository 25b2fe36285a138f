// Maps nested tables to the columns of one flat table.
#pragma once

#include <knockon/archive.hpp>

#include "io/column_selection.hpp"

namespace knockon::tabular {

/// The flat table has one row per row of the selected table, preceded by its ancestors' columns.
class FlatLayout final {
public:
    struct Field {
        std::size_t level = 0;  ///< An index into `get_table_path()`.
        std::string name;
        bool is_attribute = false;

        void state(Archive& archive) { archive(level, name, is_attribute); }
    };

    /// `table` defaults to the most deeply nested table; throws OptionError if it does not exist.
    /// If `is_live`, all known columns are included, because later values cannot be inspected
    /// first.
    FlatLayout(const KnockonType& type, const std::optional<std::string>& table,
               io::ColumnSelection selection, bool is_live);

    /// The table indices from the root to the selected table.
    std::span<const std::size_t> get_table_path() const { return table_path_; }
    std::span<const Field> get_fields() const { return fields_; }

    /// Whether the rows are events, which get the standard event log headers.
    bool is_event_log() const { return is_event_log_; }

    /// Returns the columns of `batch` that must be written and have no field yet.
    std::vector<Field> find_missing_fields(const Batch& batch) const;
    void add_field(const Field& field);

    /// Returns a unique header for each field.
    std::vector<std::string> build_headers() const;

    void state(Archive& archive) { archive(fields_); }

private:
    bool has_field(std::size_t level, std::string_view name) const;
    std::string build_event_header(const Field& field) const;
    std::string build_nested_header(const Field& field) const;

    const KnockonType* type_;
    io::ColumnSelection selection_;
    bool is_live_;
    std::vector<std::size_t> table_path_;
    bool is_event_log_;
    std::vector<Field> fields_;
};

}  // namespace knockon::tabular
