// Selection and ordering of the columns that a sink writes.
#pragma once

#include <knockon/context.hpp>
#include <knockon/options.hpp>
#include <optional>
#include <string>
#include <vector>

namespace knockon::io {

/// The `columns` option of a sink: the attributes to request from upstream and to write.
struct ColumnSelection {
    /// std::nullopt selects all attributes.
    std::optional<std::vector<std::string>> names;

    void declare(OptionList& list);
    void request_columns(const Context& context, std::size_t input = 0) const;

    /// Also requests the `duration` of segments. Returns the selection that includes it.
    ColumnSelection request_with_duration(const Context& context, std::size_t input = 0) const;

    /// Columns that are not attributes are always written.
    bool is_selected(AnyColumn column) const;
};

/// A view of a batch without the unselected attributes.
class ProjectedBatch final {
public:
    ProjectedBatch(const Batch& batch, const ColumnSelection& selection);
    ProjectedBatch(const ProjectedBatch&) = delete;
    ProjectedBatch& operator=(const ProjectedBatch&) = delete;

    Batch get_view() const { return Batch{abi_}; }

private:
    std::vector<std::vector<KnockonColumn>> columns_;
    std::vector<KnockonTable> tables_;
    KnockonBatch abi_;
};

/// The sort key of a column: declared columns, then other computed columns, then attributes. The
/// last two groups are sorted by name, so the order does not depend on batch boundaries. In a table
/// without declared columns, computed columns have equal rank and keep their insertion order.
using ColumnRank = std::pair<std::size_t, std::string_view>;
ColumnRank compute_column_rank(const KnockonTableSpec& spec, std::string_view name,
                               bool is_attribute);

/// The selected columns of `table`, sorted by rank.
std::vector<AnyColumn> sort_selected_columns(const KnockonTableSpec& spec, Table table,
                                             const ColumnSelection& selection);

}  // namespace knockon::io
