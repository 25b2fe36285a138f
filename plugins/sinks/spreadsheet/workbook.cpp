#include "workbook.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/file_reader.hpp"
#include "text/number_text.hpp"
#include "time/time_text.hpp"

namespace knockon::spreadsheet {
namespace {

void check_result(lxw_error error) {
    if (error == LXW_NO_ERROR) return;
    throw std::runtime_error{fmt::format("cannot write the workbook: {}", lxw_strerror(error))};
}

template <class Handle>
Handle* require_handle(Handle* handle) {
    if (handle == nullptr) throw std::runtime_error{"cannot write the workbook: out of resources"};
    return handle;
}

/// libxlsxwriter writes only to a path, and the host owns the output file.
lxw_workbook* create_workbook(const io::TemporaryFile& file) {
    std::string directory = file.get_directory();
    lxw_workbook_options options{.constant_memory = LXW_TRUE, .tmpdir = directory.data()};
    return require_handle(workbook_new_opt(file.get_path().c_str(), &options));
}

}  // namespace

Workbook::Workbook(Context context)
    : context_{context},
      handle_{create_workbook(zip_file_), lxw_workbook_free},
      header_format_{require_handle(workbook_add_format(handle_.get()))},
      second_format_{require_handle(workbook_add_format(handle_.get()))},
      millisecond_format_{require_handle(workbook_add_format(handle_.get()))} {
    format_set_bold(header_format_);
    format_set_num_format(second_format_, "yyyy-mm-dd hh:mm:ss");
    format_set_num_format(millisecond_format_, "yyyy-mm-dd hh:mm:ss.000");
    // The default, the current time, would change the bytes on every run.
    constexpr std::time_t start_of_2000 = 946'684'800;
    lxw_doc_properties properties{.created = start_of_2000};
    check_result(workbook_set_properties(handle_.get(), &properties));
}

void Workbook::add_table(std::string_view title, tabular::FlatTable& table) {
    columns_ = table.freeze_columns();
    if (columns_.size() > LXW_COL_MAX) {
        throw std::runtime_error{fmt::format(
            "\"{}\" has {} columns, and Excel's limit is {}; select attributes with {}", title,
            columns_.size(), LXW_COL_MAX, context_.flag("columns", "[\"NAME\"]"))};
    }
    begin_sheet(title);
    table.visit_buffered_rows([&](const tabular::FlatRow& row) {
        if (sheet_.row + 1 == LXW_ROW_MAX) {
            end_sheet();
            context_.note(
                fmt::format("\"{}\" exceeds Excel's limit of {} rows, and continues on "
                            "the sheet \"{}\"",
                            title, text::format_integer(LXW_ROW_MAX), begin_sheet(title)));
        }
        ++sheet_.row;
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            row.visit_value(column, [&](auto value) { write_cell(column, value); });
        }
    });
    end_sheet();
}

void Workbook::save(const File& file) {
    // libxlsxwriter ignores the results of its writes to temporary files.
    errno = 0;
    const lxw_error result = workbook_close(handle_.release());
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) {
        zip_file_.throw_last_error();
    }
    check_result(result);
    io::FileReader reader{zip_file_.get_path()};
    std::string chunk(1U << 18U, '\0');
    while (const std::size_t size = reader.read_some(chunk)) file.write({chunk.data(), size});
}

std::string Workbook::begin_sheet(std::string_view title) {
    constexpr std::size_t filter_button_width = 2;
    std::string name = names_.add_name(title);
    sheet_ = {require_handle(workbook_add_worksheet(handle_.get(), name.c_str())), 0,
              std::vector<std::size_t>(columns_.size())};
    worksheet_freeze_panes(sheet_.handle, 1, 0);
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        write_cell(column, Text{columns_[column].header}, header_format_);
        sheet_.column_widths[column] += filter_button_width;
    }
    return name;
}

void Workbook::end_sheet() {
    constexpr std::size_t min_width = 10;
    constexpr std::size_t max_width = 60;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const std::size_t width =
            std::clamp(sheet_.column_widths[column] + 2, min_width, max_width);
        check_result(worksheet_set_column(sheet_.handle, column, column, width, nullptr));
    }
    if (!columns_.empty()) {
        check_result(worksheet_autofilter(sheet_.handle, 0, 0, sheet_.row, columns_.size() - 1));
    }
    std::FILE* const rows = sheet_.handle->optimize_tmpfile;
    if (std::fflush(rows) != 0 || std::ferror(rows) != 0) {
        zip_file_.throw_last_error();
    }
    // Some spreadsheet programs reject ZIP64, so it is used only for a sheet that may require it.
    constexpr long max_zip32_size = 4'000'000'000;
    if (std::ftell(rows) > max_zip32_size) handle_->options.use_zip64 = LXW_TRUE;
}

void Workbook::write_cell(lxw_col_t column, std::int64_t number) {
    if (tabular::is_long_integer(number)) return write_cell(column, Text{fmt::to_string(number)});
    // Excel shows a number that is wider than its column with an exponent.
    widen_column(column, fmt::formatted_size("{}", number));
    write_cell(column, static_cast<double>(number));
}

void Workbook::write_cell(lxw_col_t column, double number) {
    if (!std::isfinite(number)) return write_cell(column, Text{fmt::to_string(number)});
    check_result(worksheet_write_number(sheet_.handle, sheet_.row, column, number, nullptr));
}

void Workbook::write_cell(lxw_col_t column, bool value) {
    check_result(worksheet_write_boolean(sheet_.handle, sheet_.row, column, value, nullptr));
}

void Workbook::write_cell(lxw_col_t column, Time time) {
    using namespace std::chrono;
    // Excel treats 1900 as a leap year, so its serial numbers are linear only from March 1900 on.
    constexpr sys_days serial_epoch = 1899y / December / 30;
    if (time < sys_days{1900y / March / 1} || time >= sys_days{10000y / January / 1}) {
        return write_cell(column, Text{time::format_iso_time(time)});
    }
    const bool has_decimals = columns_[column].profile.get_time_precision() > 0;
    widen_column(column, has_decimals ? 23 : 19);
    const duration<double, days::period> serial = time - serial_epoch;
    check_result(worksheet_write_number(sheet_.handle, sheet_.row, column, serial.count(),
                                        has_decimals ? millisecond_format_ : second_format_));
}

void Workbook::write_cell(lxw_col_t column, Text text, lxw_format* format) {
    if (!escape_cell_text(text, escaped_text_)) {
        context_.count("texts truncated to Excel's limit of 32,767 characters");
    }
    widen_column(column, text.view().size());
    check_result(
        worksheet_write_string(sheet_.handle, sheet_.row, column, escaped_text_.c_str(), format));
}

void Workbook::widen_column(lxw_col_t column, std::size_t width) {
    sheet_.column_widths[column] = std::max(sheet_.column_widths[column], width);
}

}  // namespace knockon::spreadsheet
