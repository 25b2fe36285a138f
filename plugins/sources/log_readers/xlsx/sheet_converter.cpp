#include "xlsx/sheet_converter.hpp"

#include <stdexcept>
#include <utility>

#include "files/csv_text.hpp"
#include "parsing/rows/text.hpp"
#include "xlsx/xml_parser.hpp"

namespace knockon::log_readers::xlsx {
namespace {

// The dimensions of an Excel sheet.
constexpr std::size_t max_sheet_rows = 1 << 20;
constexpr std::size_t max_sheet_columns = 1 << 14;

/// A sheet omits trailing empty cells, so the first rows determine the number of fields.
constexpr std::size_t width_sample_rows = 1000;
constexpr std::size_t width_sample_bytes = 1 << 20;

/// Bounds the text that references to shared strings generate from one block of XML.
constexpr std::size_t max_buffered_bytes = 32 << 20;

/// Returns 1 for "A7" and 28 for "AB7".
std::size_t parse_column_number(std::string_view reference) {
    std::size_t number = 0;
    for (const char letter : reference.substr(0, 4)) {
        if (letter < 'A' || letter > 'Z') break;
        number = 26 * number + (letter - 'A' + 1);
    }
    return number;
}

class SheetConverter final {
public:
    SheetConverter(const CellTables& tables, char delimiter)
        : tables_{tables}, delimiter_{delimiter} {}

    void start_element(std::string_view name, XmlAttributes attributes) {
        if (name == "c" && in_row_) {
            start_cell(attributes);
        } else if (name == "row" && in_data_) {
            if (std::exchange(in_row_, true)) throw std::invalid_argument{"a row is inside a row"};
            const std::string_view reference = attributes.get_value("r");
            const std::size_t number = reference.empty() ? row_ + 1 : parse_index(reference);
            if (number <= row_ || number > max_sheet_rows) reject_position("row", reference);
            row_ = number;
            column_ = field_count_ = 0;
        } else if (name == "sheetData") {
            in_data_ = true;
        }
        cell_.start_element(name);
    }

    void end_element(std::string_view name) {
        cell_.end_element(name);
        if (name == "c" && in_row_) {
            end_cell();
        } else if (name == "row" && std::exchange(in_row_, false) && field_count_ > 0) {
            rows_.push_back({row_, field_count_, fields_.size()});
        } else if (name == "sheetData") {
            in_data_ = false;  // The anchors of drawings also have elements named "row".
        }
    }

    void add_text(std::string_view text) { cell_.add_text(text); }

    bool is_ready() const {
        return width_ > 0 || rows_.size() >= width_sample_rows ||
               fields_.size() >= width_sample_bytes;
    }

    /// Returns the complete rows since the last call. Valid until the next call.
    std::string_view flush_rows() {
        if (width_ == 0) {
            for (const Row& row : rows_) width_ = std::max(width_, row.field_count);
        }
        csv_.clear();
        std::size_t start = 0;
        for (const Row& row : rows_) {
            csv_.append(row.number - 1 - std::exchange(flushed_row_, row.number), '\n');
            csv_.append(fields_, start, row.end - start);
            csv_.append(width_ - std::min(width_, row.field_count), delimiter_) += '\n';
            start = row.end;
        }
        fields_.erase(0, start);
        rows_.clear();
        return csv_;
    }

private:
    struct Row {
        std::size_t number;
        std::size_t field_count;
        std::size_t end;  ///< The offset in `fields_`.
    };

    [[noreturn]] static void reject_position(const std::string& kind, std::string_view reference) {
        throw std::invalid_argument{"the " + kind + ' ' + parsing::quote_value(reference) +
                                    " is out of order or out of range"};
    }

    void start_cell(XmlAttributes attributes) {
        const std::string_view reference = attributes.get_value("r");
        const std::size_t number = reference.empty() ? column_ + 1 : parse_column_number(reference);
        if (number <= column_ || number > max_sheet_columns) reject_position("cell", reference);
        column_ = number;
        type_ = attributes.get_value("t");
        const std::string_view style_text = attributes.get_value("s");
        const std::size_t style = style_text.empty() ? 0 : parse_index(style_text);
        kind_ = style < tables_.kinds_by_style.size() ? tables_.kinds_by_style[style]
                                                      : NumberKind::number;
        cell_.get_text().clear();
    }

    std::string_view decode_cell() {
        std::string& text = cell_.get_text();
        if (text.empty() || type_ == "e") return {};
        if (type_ == "b") return text == "0" || text == "false" ? "false" : "true";
        if (type_ == "s") {
            const std::size_t index = parse_index(text);
            const std::vector<std::size_t>& offsets = tables_.string_offsets;
            if (index >= offsets.size() - 1) reject_position("shared string", text);
            return std::string_view{tables_.strings}.substr(offsets[index],
                                                            offsets[index + 1] - offsets[index]);
        }
        if (type_.empty() || type_ == "n") {
            text = format_number_cell(text, kind_, tables_.dates);
        } else {
            decode_escapes(text);
        }
        return text;
    }

    void end_cell() {
        const std::string_view value = decode_cell();
        if (value.empty()) return;
        if (column_ <= field_count_) throw std::invalid_argument{"a cell is inside a cell"};
        fields_.append(column_ - std::max<std::size_t>(field_count_, 1), delimiter_);
        append_csv_field(fields_, value, delimiter_);
        field_count_ = column_;
        if (fields_.size() > max_buffered_bytes) {
            throw std::invalid_argument{"a few rows expand to over 32 MiB, the limit"};
        }
    }

    const CellTables& tables_;
    char delimiter_;

    bool in_data_ = false;
    bool in_row_ = false;
    std::size_t row_ = 0;
    std::size_t column_ = 0;
    std::size_t field_count_ = 0;
    std::string type_;
    NumberKind kind_ = NumberKind::number;
    CellText cell_;

    std::string fields_;
    std::vector<Row> rows_;
    std::size_t width_ = 0;
    std::size_t flushed_row_ = 0;
    std::string csv_;
};

io::Chunks generate_csv(std::unique_ptr<io::Input> sheet, const CellTables& tables,
                        char delimiter) {
    SheetConverter converter{tables, delimiter};
    XmlParser parser{*sheet,
                     {std::bind_front(&SheetConverter::start_element, &converter),
                      std::bind_front(&SheetConverter::end_element, &converter),
                      std::bind_front(&SheetConverter::add_text, &converter)}};
    while (parser.parse_block()) {
        if (converter.is_ready()) co_yield converter.flush_rows();
    }
    co_yield converter.flush_rows();
}

}  // namespace

io::Chunks convert_to_csv(std::unique_ptr<io::Input> sheet, const CellTables& tables,
                          char delimiter) {
    return generate_csv(std::move(sheet), tables, delimiter);
}

}  // namespace knockon::log_readers::xlsx
