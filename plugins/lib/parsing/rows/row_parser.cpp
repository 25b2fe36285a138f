#include "parsing/rows/row_parser.hpp"

#include "io/utf8.hpp"
#include "parsing/rows/limits.hpp"

namespace knockon::parsing {

const EventBlock& RowParser::parse(std::string_view rows, bool month_first) {
    encoder_.begin_block(month_first);
    if (const auto offset = io::find_invalid_utf8(rows)) {
        encoder_.fail(*offset, io::format_invalid_utf8_error(rows[*offset]));
        return encoder_.end_block(0);
    }
    return encoder_.end_block(encode_rows(rows, encoder_));
}

const EventBlock& RowParser::parse_sample(std::string text) {
    const std::size_t size = text.size();
    sample_ = std::move(text.append(text_padding, ' '));
    const std::string_view rows{sample_.data(), size};
    const EventBlock& block = parse(rows.substr(0, find_complete_rows_end(rows)), false);
    column_order_.reset();
    return block;
}

}  // namespace knockon::parsing
