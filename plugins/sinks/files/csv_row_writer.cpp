#include "csv_row_writer.hpp"

#include <array>
#include <charconv>

#include "text/formula.hpp"

namespace knockon::files {
namespace {

/// Includes every delimiter that a reader may auto-detect.
constexpr auto requires_quoting = [] {
    std::array<bool, 256> quoted{};
    for (const unsigned char c : std::string_view{",;|\t\"\r\n"}) quoted[c] = true;
    return quoted;
}();

bool needs_quotes(std::string_view text) {
    if (text.empty() || text.front() == ' ' || text.back() == ' ') return true;
    return std::ranges::any_of(text, [](unsigned char c) { return requires_quoting[c]; });
}

/// CSV is untyped, so numeric attributes that were read from CSV are stored as text.
bool is_negative_number(std::string_view text) {
    if (text.size() < 2 || text[0] != '-' || text[1] > '9') return false;
    double number = 0;
    const char* const end = text.data() + text.size();
    return std::from_chars(text.data(), end, number).ptr == end;
}

struct CsvValueWriter {
    io::TextBuffer& out;
    io::EncodedSymbolCache& symbols;
    const tabular::FlatColumn& column;

    void operator()(bool value) const { out.append_boolean(value); }

    void operator()(std::int64_t number) const {
        out.append_integer(number);
        const tabular::ColumnProfile& profile = column.profile;
        if (profile.has_decimals() && profile.get_common_type() == Type::number) out.append(".0");
    }

    void operator()(double number) const {
        out.append_number(number);
        if (column.profile.has_decimals() && tabular::is_integral(number)) out.append(".0");
    }

    void operator()(Time time) const {
        out.append_time(time);
        const int precision = column.profile.get_time_precision();
        const int decimal_count = precision == 0 ? 0 : tabular::count_time_decimals(time);
        if (decimal_count == precision) return;
        out.truncate(out.size() - 1);
        if (decimal_count == 0) out.append('.');
        out.append(std::string_view{"000000Z"}.substr(6 - precision + decimal_count));
    }

    void operator()(Symbol symbol) const {
        const std::string_view encoded = symbols[symbol];
        if (column.is_attribute && encoded[0] == '\'') return (*this)(Text{symbol.text()});
        out.append(encoded);
    }

    void operator()(Text text) const {
        if (column.is_attribute && is_negative_number(text)) return out.append(text.view());
        append_csv_field(out, text);
    }
};

}  // namespace

void append_csv_field(io::TextBuffer& out, std::string_view text) {
    const bool quoted = needs_quotes(text);
    if (quoted) out.append('"');
    if (text::looks_like_formula(text)) out.append('\'');
    if (!quoted) return out.append(text);
    for (const char c : text) {
        if (c == '"') out.append('"');
        out.append(c);
    }
    out.append('"');
}

void CsvRowWriter::write_header(io::TextBuffer& out) const {
    for (const tabular::FlatColumn& column : columns_) {
        append_csv_field(out, column.header);
        out.append(&column == &columns_.back() ? '\n' : delimiter_);
    }
}

void CsvRowWriter::write_row(io::TextBuffer& out, const tabular::FlatRow& row) {
    for (std::size_t index = 0; index < columns_.size(); ++index) {
        if (index > 0) out.append(delimiter_);
        row.visit_value(index, CsvValueWriter{out, symbols_, columns_[index]});
    }
    out.append('\n');
}

}  // namespace knockon::files
