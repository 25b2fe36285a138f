#include "parsing/csv/splitter.hpp"

#include "parsing/csv/vector_splitter.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::parsing {
namespace {

constexpr std::size_t not_found = std::string_view::npos;

bool ends_field(char c, char delimiter) {
    return c == delimiter || is_line_break(c);
}

std::size_t skip_blanks(std::string_view text, std::size_t offset, char delimiter) {
    while (offset < text.size() && is_blank(text[offset]) && text[offset] != delimiter) ++offset;
    return offset;
}

/// The offset after the quote that closes the one at `opening`.
std::size_t find_quoted_field_end(std::string_view text, std::size_t opening) {
    for (std::size_t offset = text.find('"', opening + 1); offset != not_found;
         offset = text.find('"', offset + 2)) {
        if (offset + 1 == text.size() || text[offset + 1] != '"') return offset + 1;
    }
    return not_found;
}

/// The scalar splitter, which implements the complete grammar.
void split_lenient_csv(std::string_view text, char delimiter, CsvIndex& index) {
    index.field_ends.clear();
    index.row_ends.clear();
    index.inner_quotes.clear();
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        offset = skip_blanks(text, offset, delimiter);
        if (text[offset] == '"') {
            const std::size_t opening = offset;
            index.inner_quotes.push_back(opening);
            const std::size_t closed = find_quoted_field_end(text, opening);
            offset = closed == not_found ? text.size() - 1 : skip_blanks(text, closed, delimiter);
            if (closed == not_found || !ends_field(text[offset], delimiter)) {
                index.malformed_quotes.push_back(opening);
            }
        }
        while (!ends_field(text[offset], delimiter)) ++offset;
        index.field_ends.push_back(offset);
        if (text[offset] != delimiter) index.row_ends.push_back(index.field_ends.size());
    }
    index.rows = index.row_ends.size();
    index.lines = count_lines(text);
}

bool starts_field(std::string_view text, std::size_t offset, char delimiter) {
    while (offset > 0 && is_blank(text[offset - 1]) && text[offset - 1] != delimiter) --offset;
    return offset == 0 || ends_field(text[offset - 1], delimiter);
}

/// An offset at or before `end` that is certainly outside quotes. A lone quote in mid-field either
/// closes the field or is an ordinary character, so there is no need to scan from the start.
std::size_t find_unquoted_offset_before(std::string_view text, std::size_t end, char delimiter) {
    for (std::size_t offset = find_last(text.substr(0, end), '"');
         offset != not_found && offset > 0; offset = find_last(text.substr(0, offset), '"')) {
        const bool is_unpaired = text[offset - 1] != '"' && text[offset + 1] != '"';
        if (is_unpaired && !starts_field(text, offset, delimiter)) return offset + 1;
    }
    return 0;
}

/// If `position` is inside quotes, the offset of the opening one.
std::size_t find_enclosing_quote(std::string_view text, std::size_t position, char delimiter) {
    const std::string_view before = text.substr(0, position);
    std::size_t offset = find_unquoted_offset_before(text, position, delimiter);
    while ((offset = before.find('"', offset)) != not_found) {
        const std::size_t next = starts_field(text, offset, delimiter)
                                     ? find_quoted_field_end(before, offset)
                                     : offset + 1;
        if (next == not_found) return offset;
        offset = next;
    }
    return not_found;
}

}  // namespace

void split_csv(std::string_view text, char delimiter, CsvIndex& index) {
    index.malformed_quotes.clear();
    index.inner_quotes.clear();
    if (!split_strict_csv(text, delimiter, index)) split_lenient_csv(text, delimiter, index);
}

std::size_t find_complete_csv_rows_end(std::string_view text, char delimiter) {
    if (text.ends_with('\r')) text.remove_suffix(1);
    for (std::size_t end = text.size(); end > 0;) {
        if (!is_line_break(text[--end])) continue;
        const std::size_t opening = find_enclosing_quote(text, end, delimiter);
        if (opening == not_found) return end + 1;
        end = opening;
    }
    return 0;
}

std::string_view decode_csv_field(std::string_view field, std::string& scratch) {
    std::string_view value = trim_blanks(field);
    if (value.size() >= 2 && value.front() == '"') {
        value = value.substr(1, value.size() - 2);
        if (value.find('"') != not_found) {
            const std::size_t start = scratch.size();
            for (std::size_t offset = 0; offset < value.size();
                 offset += value[offset] == '"' ? 2 : 1) {
                scratch.push_back(value[offset]);
            }
            value = std::string_view{scratch}.substr(start);
        }
    }
    return value;
}

}  // namespace knockon::parsing
