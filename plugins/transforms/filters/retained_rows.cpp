#include "retained_rows.hpp"

namespace knockon::filters {

void RetainedRows::gather(Table source, TableBuilder& table) const {
    if (rows_.empty()) return;
    std::vector<KnockonColumn> columns;
    for (const AnyColumn column : source.columns()) {
        if (column.name() != "bridged") columns.push_back(column.abi());
    }
    const KnockonTable carried{source.size(), columns.data(), columns.size(), nullptr};
    table.gather(0, carried, rows_, TextIs::borrowed);
    // The values are also the validity mask: the column is true or absent.
    table.borrow({"bridged", KNOCKON_BOOLEAN, 0, bridged_.data(), bridged_.data()});
}

}  // namespace knockon::filters
