// Writes flat tables as the sheets of an Excel workbook, in constant memory.
#pragma once

#include <xlsxwriter.h>

#include "cell_text.hpp"
#include "io/temporary_file.hpp"
#include "tabular/flat_table.hpp"

namespace knockon::spreadsheet {

class Workbook final {
public:
    explicit Workbook(Context context);

    /// Adds a sheet, and further ones for the rows beyond Excel's limit.
    void add_table(std::string_view title, tabular::FlatTable& table);

    /// Call once, after the last `add_table`.
    void save(const File& file);

private:
    struct Sheet {
        lxw_worksheet* handle = nullptr;
        lxw_row_t row = 0;
        std::vector<std::size_t> column_widths;
    };

    std::string begin_sheet(std::string_view title);
    void end_sheet();

    // Each writes to the current row.
    void write_cell(lxw_col_t column, std::int64_t number);
    void write_cell(lxw_col_t column, double number);
    void write_cell(lxw_col_t column, bool value);
    void write_cell(lxw_col_t column, Time time);
    void write_cell(lxw_col_t column, Symbol symbol) { write_cell(column, Text{symbol.text()}); }
    void write_cell(lxw_col_t column, Text text, lxw_format* format = nullptr);
    void widen_column(lxw_col_t column, std::size_t width);

    Context context_;
    io::TemporaryFile zip_file_;
    std::unique_ptr<lxw_workbook, void (*)(lxw_workbook*)> handle_;
    lxw_format* header_format_ = nullptr;
    lxw_format* second_format_ = nullptr;
    lxw_format* millisecond_format_ = nullptr;
    SheetNames names_;
    std::vector<tabular::FlatColumn> columns_;
    Sheet sheet_;
    std::string escaped_text_;
};

}  // namespace knockon::spreadsheet
