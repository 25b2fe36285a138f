// The input of a sink that writes one header and rows of equal width.
#pragma once

#include <map>

#include "storage/row_buffer.hpp"
#include "tabular/column_profile.hpp"
#include "tabular/flat_layout.hpp"

namespace knockon::tabular {

struct FlatTableOptions {
    /// std::nullopt selects the innermost table.
    std::optional<std::string> table;
    io::ColumnSelection columns;

    void declare(OptionList& list);
};

struct FlatColumn {
    std::string header;
    bool is_attribute = false;
    ColumnProfile profile;
};

/// A cursor over the flattened rows of a batch.
class FlatRow final {
public:
    FlatRow(const FlatLayout& layout, const Batch& batch);

    /// Calls `visit(*this)` for each row. Returns the number of cases that were omitted because
    /// they have no events.
    template <class Visit>
    std::int64_t visit_rows(Visit& visit) {
        return visit_rows(0, tables_[0].rows(), visit);
    }

    /// Calls `visit(value)` and returns true, unless the current row has no value in `column`.
    template <class Visit>
    bool visit_value(std::size_t column, Visit&& visit) const {
        const FieldSource& source = sources_[column];
        if (source.level >= level_count_) return false;
        for (const AnyColumn candidate : source.columns) {
            if (candidate.visit(current_rows_[source.level], visit)) return true;
        }
        return false;
    }

private:
    /// The columns, possibly none, that supply a field's values.
    struct FieldSource {
        std::size_t level;
        std::vector<AnyColumn> columns;
    };

    template <class Visit>
    std::int64_t visit_rows(std::size_t level, RowRange rows, Visit& visit) {
        const std::size_t child_level = level + 1;
        const bool is_innermost = child_level == tables_.size();
        std::int64_t omitted_count = 0;
        for (const std::uint32_t row : rows) {
            current_rows_[level] = row;
            const RowRange children = is_innermost ? RowRange{} : tables_[child_level].rows_of(row);
            if (!children.empty()) {
                omitted_count += visit_rows(child_level, children, visit);
            } else if (!is_innermost && is_event_log_) {
                ++omitted_count;
            } else {
                level_count_ = child_level;
                visit(std::as_const(*this));
            }
        }
        return omitted_count;
    }

    bool is_event_log_;
    std::vector<Table> tables_;
    std::vector<FieldSource> sources_;
    std::vector<std::uint32_t> current_rows_;  // Indexed by nesting level.
    std::size_t level_count_ = 0;
};

/// A column may first appear in the last batch, and its encoding depends on all of its values. Rows
/// are therefore buffered in a spool, except in a live run.
class FlatTable final {
public:
    /// Requests the selected columns of input number `input`. Throws OptionError for an unknown
    /// table.
    FlatTable(Context context, const FlatTableOptions& options, std::size_t input = 0);

    /// Throws if `batch` has a new column after `freeze_columns`.
    void add_batch(const Batch& batch);

    std::vector<FlatColumn> freeze_columns();
    bool is_frozen() const { return is_frozen_; }

    bool has_rows(const Batch& batch) const {
        return batch.table(layout_.get_table_path()[0]).size() > 0;
    }

    /// Calls `visit(const FlatRow&)` for each row of `batch`.
    template <class Visit>
    void visit_rows(const Batch& batch, Visit visit) const {
        context_.count("cases without events left out", FlatRow{layout_, batch}.visit_rows(visit));
    }

    template <class Visit>
    void visit_buffered_rows(Visit visit) {
        buffer_.for_each_batch([&](const Batch& batch) { visit_rows(batch, std::ref(visit)); });
    }

    void state(Archive& archive);

private:
    void add_field(FlatLayout::Field field);
    void profile_columns(const Batch& batch);
    void count_log_attributes(const Batch& batch) const;

    Context context_;
    const KnockonType* type_;
    bool is_live_;
    io::ColumnSelection selection_;
    FlatLayout layout_;
    storage::RowBuffer buffer_;
    std::map<std::pair<std::size_t, std::string>, ColumnProfile> profiles_;  // By level and name.
    bool is_frozen_ = false;
};

}  // namespace knockon::tabular
