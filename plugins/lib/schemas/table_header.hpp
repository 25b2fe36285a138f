// An empty table must still declare its columns, or its CSV file has no header.
#pragma once

#include <knockon/context.hpp>
#include <knockon/types.hpp>

namespace knockon::schemas {

/// Emits a `types::table()` with `title`, no rows, and the columns that `fill_row` sets.
template <class FillRow>
void emit_table_header(Context context, std::size_t output, std::string_view title,
                       FillRow fill_row) {
    BatchBuilder sample{types::table()};
    fill_row(sample.root().add_row());
    BatchBuilder header{types::table()};
    header.table("header").add_row().set("title", title);
    for (const KnockonColumn& column : sample.view().root().columns()) header.root().borrow(column);
    context.emit(header, output);
}

}  // namespace knockon::schemas
