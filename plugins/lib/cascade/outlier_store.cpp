#include "cascade/outlier_store.hpp"

#include <ranges>

#include "storage/owned_row.hpp"

namespace knockon::cascade {

std::size_t OutlierStore::estimate_memory_usage() const {
    constexpr std::size_t overhead_per_row = sizeof(KnockonOutlier) + 4 * sizeof(void*);
    return rows_.bytes() + rows_.size() * overhead_per_row;
}

std::span<const StoredOutlier> OutlierStore::bind_new_rows() {
    const Batch batch = rows_.view();
    const Table table = batch.root();
    table_ = &table.abi();
    const RowRange new_rows{bound_row_count_, table.rows().last};
    if (new_rows.empty()) return {};
    bound_row_count_ = new_rows.last;

    auto& [outliers, cells] = blocks_.emplace_back();
    cells.resize(new_rows.size() * rule_columns_.size());
    const auto get_cells = [&](std::uint32_t row) {
        return cells.data() + (row - new_rows.first) * rule_columns_.size();
    };
    for (const auto [index, need] : std::views::enumerate(rule_columns_)) {
        const KnockonColumn* column = table.find(need.name, Type{need.type});
        if (column == nullptr) continue;
        for (const std::uint32_t row : new_rows) {
            KnockonCell& cell = get_cells(row)[index];
            cell.present = AnyColumn{*column}.visit(
                row, [&](auto value) { std::memcpy(&cell.value, &value, sizeof(value)); });
        }
    }

    const OutlierRows rows{batch};
    outliers.reserve(new_rows.size());
    for (const std::uint32_t row : new_rows) {
        outliers.emplace_back(rows.get_outlier(row), row).cells = get_cells(row);
    }
    return outliers;
}

void OutlierStore::compact(const MemberSlots& slots) {
    constexpr std::uint32_t unreferenced = UINT32_MAX;
    std::vector<std::uint32_t> new_row_by_old_row(size(), unreferenced);
    std::vector<std::uint32_t> retained_rows;
    std::vector<std::uint32_t> new_row_by_slot;
    for (const KnockonOutlier* const* slot : slots) {
        const std::uint32_t old_row = StoredOutlier::downcast(*slot).row;
        if (new_row_by_old_row[old_row] == unreferenced) {
            new_row_by_old_row[old_row] = retained_rows.size();
            retained_rows.push_back(old_row);
        }
        new_row_by_slot.push_back(new_row_by_old_row[old_row]);
    }

    blocks_.clear();
    bound_row_count_ = 0;
    BatchBuilder retained{types::outliers()};
    retained.append(rows_.view(), retained_rows);
    rows_ = std::move(retained);

    const std::span<const StoredOutlier> outliers = bind_new_rows();
    for (const auto [slot, row] : std::views::zip(slots, new_row_by_slot)) *slot = &outliers[row];
}

void OutlierStore::copy_rows(std::span<const KnockonOutlier* const> outliers, TableBuilder& out,
                             std::size_t first_row, EmptyColumns empty_columns) const {
    std::vector<std::uint32_t> rows;
    rows.reserve(outliers.size());
    for (const auto* outlier : outliers) rows.push_back(StoredOutlier::downcast(outlier).row);
    if (empty_columns == EmptyColumns::keep) {
        return out.gather(first_row, *table_, rows, TextIs::borrowed);
    }
    for (const auto [index, row] : std::views::enumerate(rows)) {
        for (const AnyColumn column : Table{*table_}.columns()) {
            column.visit(row, [&](auto value) {
                out.column(column.name(), column.type(), column.abi().flags)
                    .set(first_row + index, value);
            });
        }
    }
}

void OutlierStore::transfer_row(Archive& archive, const KnockonOutlier*& outlier) {
    storage::OwnedRow values;
    if (!archive.restoring()) {
        values.add_missing_values(storage::get_named_columns(*table_),
                                  StoredOutlier::downcast(outlier).row);
    }
    archive(values);
    if (archive.restoring()) {
        values.write_to(rows_.root(), rows_.root().add_rows(1));
        outlier = bind_new_rows().data();
    }
}

}  // namespace knockon::cascade
