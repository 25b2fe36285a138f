#include "engine/batch_slice.hpp"

namespace knockon::host {

BatchSlice::BatchSlice(const Batch& source, RowRange rows) : abi_{source.abi()} {
    std::vector<RowRange> ranges;
    for (const KnockonTableSpec& spec : tables_of(source.type())) {
        const Table table = source.table(ranges.size());
        RowRange range = rows;
        auto& offsets = offsets_.emplace_back();
        if (spec.parent == KNOCKON_HEADER) {
            range = rows.first == 0 ? table.rows() : RowRange{};
        } else if (const std::uint32_t* source_offsets = table.abi().offsets) {
            const RowRange parents = ranges[spec.parent];
            range = {source_offsets[parents.first], source_offsets[parents.last]};
            offsets.assign(source_offsets + parents.first, source_offsets + parents.last + 1);
            for (std::uint32_t& offset : offsets) offset -= range.first;
        } else if (spec.parent >= 0) {
            range = {};
        }
        ranges.push_back(range);

        auto& columns = columns_.emplace_back(table.columns().begin(), table.columns().end());
        for (KnockonColumn& column : columns) {
            column.values =
                static_cast<const char*>(column.values) + range.first * width_of(Type{column.type});
            if (column.valid != nullptr) column.valid += range.first;
        }
        tables_.push_back({range.size(), columns.data(), columns.size(),
                           offsets.empty() ? nullptr : offsets.data()});
    }
    abi_.tables = tables_.data();
}

}  // namespace knockon::host
