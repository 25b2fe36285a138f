#include "parsing/csv/csv_parser.hpp"

#include <fmt/format.h>

#include <strings.h>

#include <ranges>

#include "parsing/rows/limits.hpp"
#include "parsing/rows/text.hpp"
#include "text/formula.hpp"
#include "text/number_text.hpp"

namespace knockon::parsing {
namespace {

/// Removes the offsets below `end` from `offsets`. Returns the first one removed, or null.
const std::uint32_t* consume_offsets_below(std::size_t end,
                                           std::span<const std::uint32_t>& offsets) {
    if (offsets.empty() || offsets.front() >= end) return nullptr;
    const std::uint32_t* first = offsets.data();
    while (!offsets.empty() && offsets.front() < end) offsets = offsets.subspan(1);
    return first;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
    return a.size() == b.size() && ::strncasecmp(a.data(), b.data(), a.size()) == 0;
}

/// The header of a concatenated file may start with a byte order mark, before any quote.
std::string_view strip_byte_order_mark(std::string_view name) {
    constexpr std::string_view mark = "\uFEFF";
    if (!name.starts_with(mark)) return name;
    name.remove_prefix(mark.size());
    return name.size() >= 2 && name.starts_with('"') ? name.substr(1, name.size() - 2) : name;
}

bool is_total_label(std::string_view text) {
    constexpr std::string_view labels[] = {"total", "totals", "grand total", "subtotal",
                                           "sum",   "summe",  "gesamt",      "totaal"};
    if (text.ends_with(':')) text.remove_suffix(1);
    return std::ranges::any_of(
        labels, [&](std::string_view label) { return equals_ignoring_case(text, label); });
}

/// For each of `first_names`, its index in `names`. Unnamed columns match by position.
std::vector<std::optional<std::size_t>> match_columns(std::span<const std::string> first_names,
                                                      std::span<const std::string> names) {
    std::multimap<std::string, std::size_t> indices;
    for (const auto [index, name] : std::views::enumerate(names))
        indices.emplace(normalize_name(name), index);
    std::vector<std::optional<std::size_t>> positions(first_names.size());
    for (std::size_t column = 0; column < first_names.size(); ++column) {
        const auto [first, last] = indices.equal_range(normalize_name(first_names[column]));
        if (first != last) {
            positions[column] = first->second;
            indices.erase(first);
        } else if (first_names[column] == format_unnamed_column(column)) {
            if (column >= names.size() || names[column].empty()) positions[column] = column;
        }
    }
    return positions;
}

}  // namespace

CsvParser::CsvParser(const CsvHeader& header, const EventPlan& plan, EventEncoder encoder)
    : RowParser{std::move(encoder)}, header_{header}, plan_{plan}, has_times_{plan.has_times()} {
    for (const auto [name, use] : std::views::zip(header.columns, plan.get_column_uses())) {
        if (use.role == Role::case_id) key_names_[0] = name;
        if (use.role == Role::activity) key_names_[1] = name;
        if (!name.empty()) name_initials_.set(static_cast<unsigned char>(name.front() | 0x20));
    }
    if (!plan.get_milestones().empty()) key_names_[1] = header.columns[plan.get_milestones()[0]];
    name_initials_.set(static_cast<unsigned char>("\uFEFF"[0] | 0x20));
    map_columns();
}

void CsvParser::map_columns() {
    mapped_order_ = get_column_order();
    named_width_ = mapped_order_ ? mapped_order_->width : header_.columns.size();
    width_ = named_width_ + header_.width - header_.columns.size();
    roles_.clear();
    attributes_.clear();
    milestones_.clear();
    values_ = {};
    for (const auto [index, use] : std::views::enumerate(plan_.get_column_uses())) {
        const std::optional<std::size_t> column =
            mapped_order_ ? mapped_order_->positions[index] : std::optional<std::size_t>{index};
        if (!column) continue;
        if (use.role) roles_.emplace_back(*use.role, *column);
        if (use.attribute) attributes_.emplace_back(*use.attribute, *column);
        if (std::ranges::contains(plan_.get_milestones(), static_cast<std::size_t>(index)))
            milestones_.push_back(
                {header_.columns[index] + std::string(text_padding, ' '), *column});
    }
}

std::size_t CsvParser::find_complete_rows_end(std::string_view text) const {
    return find_complete_csv_rows_end(text, header_.delimiter);
}

std::string_view CsvParser::decode_value(std::string_view field) {
    const std::string_view value = decode_csv_field(field, scratch_);
    return header_.has_formula_guards ? text::remove_formula_guard(value) : value;
}

/// `decode_value`, with a fast path for a field that is unquoted or has no escapes.
[[gnu::always_inline]] inline std::string_view CsvParser::get_value(const Row& row,
                                                                    std::size_t column) {
    const std::size_t start = column == 0 ? row.start : row.ends[column - 1] + 1;
    const std::string_view field{text_.data() + start, row.ends[column] - start};
    if (field.empty()) return field;
    const std::size_t quotes = *field.data() == '"';
    const std::string_view inner{field.data() + quotes, field.size() - 2 * quotes};
    // Blanks and the apostrophe are all at or below the apostrophe in ASCII.
    const unsigned char first = *inner.data();
    const unsigned char last = field.back();
    const bool needs_decoding = first <= '\'' || last <= ' ';
    if (needs_decoding || (row.has_inner_quotes && quotes != 0)) return decode_value(field);
    return inner;
}

[[gnu::always_inline]] inline void CsvParser::encode_row(const Row& row, EventEncoder& encoder) {
    const bool has_header_width = row.ends.size() == width_ && width_ == named_width_;
    if (!has_header_width && !check_row_width(row, encoder)) return;

    for (const auto& [role, column] : roles_) values_[role] = get_value(row, column);
    const auto starts_like_name = [&](Role role) {
        const std::string_view value = values_[role];
        return value.empty() || name_initials_[static_cast<unsigned char>(value.front() | 0x20)];
    };
    const std::string_view time = values_[Role::time];
    const bool may_be_non_event =
        has_times_ ? time.empty() || time.front() < '0' || time.front() > '9'
                   : values_[Role::activity].empty() ||
                         (starts_like_name(Role::case_id) && starts_like_name(Role::activity));
    if (may_be_non_event) [[unlikely]] {
        if (skip_non_event(row, encoder)) return;
        if (!milestones_.empty()) return encode_milestones(row, encoder);
    }
    if (!encoder.add(row.start, values_)) return;
    for (const auto& [use, column] : attributes_)
        encoder.add_attribute(use, get_value(row, column));
}

void CsvParser::encode_milestones(const Row& row, EventEncoder& encoder) {
    attribute_values_.clear();
    for (const auto& [use, column] : attributes_)
        attribute_values_.push_back(get_value(row, column));
    RowValues values = values_;
    bool has_event = false;
    for (const auto& [padded_name, column] : milestones_) {
        values[Role::time] = get_value(row, column);
        if (encoder.is_absent_time(values[Role::time])) continue;
        has_event = true;
        values[Role::activity] = {padded_name.data(), padded_name.size() - text_padding};
        if (!encoder.add(row.start, values)) continue;
        for (const auto [attribute, value] : std::views::zip(attributes_, attribute_values_))
            encoder.add_attribute(attribute.first, value);
    }
    if (!has_event) ++encoder.get_counters().rows_without_event;
}

/// Skips an empty row, a header, or a row of totals or units.
bool CsvParser::skip_non_event(const Row& row, EventEncoder& encoder) {
    const std::string_view id = values_[Role::case_id];
    if ((id.empty() && is_empty_from(row, 0)) || try_read_header(row, encoder)) return true;
    const bool is_annotation = milestones_.empty() && values_[Role::activity].empty() &&
                               values_[Role::time].empty() && (id.empty() || is_total_label(id));
    encoder.get_counters().rows_without_event += is_annotation ? 1 : 0;
    return is_annotation;
}

/// If `row` is a header, the following rows are read in its column order.
bool CsvParser::try_read_header(const Row& row, EventEncoder& encoder) {
    if (row.ends.size() > max_columns) return false;
    const std::size_t scratch_size = scratch_.size();
    std::array<bool, 2> has_key{};
    for (std::size_t column = 0; column < row.ends.size(); ++column) {
        const std::string_view value = strip_byte_order_mark(get_value(row, column));
        for (auto [is_found, name] : std::views::zip(has_key, key_names_))
            is_found = is_found || equals_ignoring_case(value, name);
    }
    scratch_.resize(scratch_size);
    if (!has_key[0] || !has_key[1]) return false;

    std::vector<std::string> names;
    names.reserve(row.ends.size());
    for (std::size_t column = 0; column < row.ends.size(); ++column)
        names.emplace_back(strip_byte_order_mark(get_value(row, column)));
    while (names.back().empty()) names.pop_back();
    ColumnPositions order{match_columns(header_.columns, names), names.size()};
    bool is_first_order = names.size() <= header_.columns.size();
    auto ignored_count = std::ssize(names) - std::ranges::count(names, "");
    for (const auto [column, position] : std::views::enumerate(order.positions)) {
        const std::optional<Role> role = plan_.get_column_uses()[column].role;
        if (!position && role && role != Role::resource && role != Role::sorting) {
            encoder.fail(row.start,
                         fmt::format("this header lacks the column {} of the first header; add it, "
                                     "or read the two parts separately",
                                     quote_value(header_.columns[column])));
        }
        is_first_order = is_first_order && position == static_cast<std::size_t>(column);
        if (position) order.width = std::max(order.width, *position + 1);
        if (position && *position < names.size() && !names[*position].empty()) --ignored_count;
    }
    ++encoder.get_counters().repeated_headers;
    encoder.get_counters().ignored_columns += ignored_count;
    set_column_order(is_first_order ? nullptr
                                    : std::make_shared<ColumnPositions>(std::move(order)));
    map_columns();
    return true;
}

std::size_t CsvParser::encode_rows(std::string_view rows, EventEncoder& encoder) {
    text_ = rows;
    split_csv(rows, header_.delimiter, index_);
    if (mapped_order_ != get_column_order()) map_columns();
    // No field is unescaped more than three times, so views into the scratch text stay valid.
    scratch_.clear();
    scratch_.reserve(3 * rows.size() + text_padding);

    std::span<const std::uint32_t> malformed_quotes = index_.malformed_quotes;
    std::span<const std::uint32_t> inner_quotes = index_.inner_quotes;
    std::size_t first_field = 0;
    std::size_t start = 0;
    for (const std::uint32_t row_end : std::span{index_.row_ends}.first(index_.rows)) {
        const std::span ends{index_.field_ends.data() + first_field, row_end - first_field};
        const std::size_t end = ends.back();
        const Row row{start, ends, consume_offsets_below(end, inner_quotes) != nullptr};
        if (const std::uint32_t* quote = consume_offsets_below(end, malformed_quotes)) {
            reject_malformed_quote(row, *quote, encoder);
        } else if (end > start) {
            encode_row(row, encoder);
        }
        if (encoder.has_failed()) break;
        first_field = row_end;
        start = end + 1;
    }
    return index_.lines;
}

void CsvParser::reject_malformed_quote(const Row& row, std::size_t quote,
                                       EventEncoder& encoder) const {
    const std::string_view rest = text_.substr(quote, row.ends.back() - quote);
    const auto reason = [&] {
        return fmt::format(
            "the field that starts with {} has no valid closing quote; a quote inside a quoted "
            "field must be doubled",
            quote_value(rest.substr(0, rest.find_first_of("\r\n"))));
    };
    // A multi-line field may contain valid rows, so the skipped rows could not be counted.
    if (count_lines(rest) > 0) {
        encoder.fail(quote, reason());
    } else {
        encoder.reject_row(quote, reason);
    }
}

bool CsvParser::check_row_width(const Row& row, EventEncoder& encoder) {
    const std::size_t width = row.ends.size();
    if (width == width_ && is_empty_from(row, named_width_)) return true;
    if (is_empty_from(row, 0) || try_read_header(row, encoder)) return false;
    if (width == 1 && get_value(row, 0) == "```") return false;  // The end of a Markdown block.
    return encoder.reject_row(row.start, [&] {
        return fmt::format(
            "the row {} has {} where the header has {}{}",
            quote_value(text_.substr(row.start, row.ends.back() - row.start)),
            text::format_count(width, "field"), width == width_ ? named_width_ : width_,
            width < width_ ? "" : "; a value that contains the delimiter must be quoted");
    });
}

bool CsvParser::is_empty_from(const Row& row, std::size_t first) {
    const std::size_t scratch_size = scratch_.size();
    std::size_t column = first;
    while (column < row.ends.size() && get_value(row, column).empty()) ++column;
    scratch_.resize(scratch_size);
    return column >= row.ends.size();
}

}  // namespace knockon::parsing
