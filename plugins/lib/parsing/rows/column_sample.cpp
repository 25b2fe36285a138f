#include "parsing/rows/column_sample.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <ranges>

#include "event_log/placeholder_time.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::parsing {
namespace {

constexpr std::string_view digit_characters = "0123456789";

bool is_integer_text(std::string_view text) {
    return !text.empty() && text.find_first_not_of(digit_characters) == std::string_view::npos;
}

/// The date of `text` if it has the form 23-03-14 or 23-Mar-14, and else empty.
std::string_view get_two_digit_date(std::string_view text) {
    // An earlier T is part of a month name.
    const std::string_view date =
        text.substr(0, std::min(text.find_first_of(" ,"), text.find('T', 7)));
    const bool matches = date.size() >= std::string_view{"23-3-4"}.size() &&
                         date.find_first_not_of(digit_characters) == 2 &&
                         date.size() - date.rfind(date[2]) == 3;
    return matches ? date : std::string_view{};
}

struct DateRange {
    void add(time::ParsedTime parsed) {
        if (parsed.format == time::TimeFormat::invalid) return;
        first = std::min(first, parsed.time);
        last = std::max(last, parsed.time);
    }

    Duration get_length() const { return first <= last ? last - first : Duration::max(); }

    Time first = Time::max();
    Time last = Time::min();
};

}  // namespace

SampleStatistics::SampleStatistics(const ColumnSample& sample,
                                   std::span<const std::size_t> case_columns,
                                   const ReaderOptions& options)
    : sample_{sample},
      times_{options.timestamp_format, "UTC", options.locale},
      has_pattern_{!options.timestamp_format.empty()},
      previous_rows_(sample.values.front().size()),
      contents_(sample.values.size()) {
    boost::unordered_flat_map<std::size_t, std::size_t> last_rows;
    for (std::size_t row = 0; row < previous_rows_.size(); ++row) {
        std::size_t hash = 0;
        for (const std::size_t column : case_columns)
            boost::hash_combine(hash, std::hash<std::string_view>{}(sample.values[column][row]));
        previous_rows_[row] = std::exchange(last_rows.try_emplace(hash, no_row).first->second, row);
    }
}

std::optional<Time> SampleStatistics::parse_time(std::string_view text, bool month_first) {
    const time::ParsedTime parsed = times_.parse(trim_blanks(text), month_first);
    if (parsed.format == time::TimeFormat::invalid || event_log::resembles_placeholder(parsed.time))
        return std::nullopt;
    return parsed.time;
}

ColumnContent SampleStatistics::classify_text(std::string_view text) {
    if (is_null_time(text)) return ColumnContent::empty;
    if (text.substr(0, 3).contains(':') && time::parse_clock(text)) return ColumnContent::clock;
    const time::ParsedTime parsed = times_.parse(text);
    if (parsed.format == time::TimeFormat::invalid) {
        const bool is_dotted_or_french = std::ranges::count(text, '.') == 2 || text.contains('h');
        if (is_dotted_or_french && time::parse_clock(text)) return ColumnContent::clock;
        constexpr std::size_t clock_digits = 6;
        const bool is_clock =
            text.size() <= clock_digits && is_integer_text(text) &&
            (time::parse_clock(std::string(clock_digits - text.size(), '0').append(text)) ||
             time::parse_clock(text));
        return is_clock ? ColumnContent::digit_clock : ColumnContent::other;
    }
    if (event_log::resembles_placeholder(parsed.time)) return ColumnContent::empty;
    // Any small number matches the patterns "excel" and "%s".
    constexpr Time min_numeric_time = std::chrono::sys_days{std::chrono::year{1980} / 1 / 1};
    if (has_pattern_ && parsed.time < min_numeric_time) return ColumnContent::other;
    const bool is_midnight = parsed.time == std::chrono::floor<std::chrono::days>(parsed.time);
    return is_midnight ? ColumnContent::date : ColumnContent::date_time;
}

ColumnContent SampleStatistics::get_content(std::size_t column) {
    if (contents_[column]) return *contents_[column];
    constexpr std::size_t max_classified_values = 500;
    const std::vector<std::string_view>& values = sample_.values[column];
    const std::size_t stride =
        (values.size() - std::ranges::count(values, "")) / max_classified_values + 1;
    std::array<std::size_t, std::to_underlying(ColumnContent::other) + 1> counts{};
    std::size_t total = 0;
    for (std::size_t index = 0; const std::string_view text : values) {
        if (text.empty() || index++ % stride != 0) continue;
        const ColumnContent content = classify_text(trim_blanks(text));
        ++counts[std::to_underlying(content)];
        total += content != ColumnContent::empty ? 1 : 0;
    }
    using enum ColumnContent;
    const auto get_count = [&](ColumnContent content) {
        return counts[std::to_underlying(content)];
    };
    ColumnContent content = total == 0 ? empty : other;
    // Some times of day with dots, such as 09.05.00, are valid dates too.
    const bool is_dotted_clock =
        get_count(clock) > 0 && get_count(clock) + get_count(date) == total &&
        std::ranges::all_of(
            values, [](std::string_view text) { return text.empty() || time::parse_clock(text); });
    if (is_dotted_clock || 2 * get_count(clock) > total) {
        content = clock;
    } else if (2 * (get_count(date) + get_count(date_time)) > total) {
        content = get_count(date_time) > 0 ? date_time : date;
    } else if (total > 0 && get_count(digit_clock) == total) {
        const auto is_hhmm = [](std::string_view text) { return text.empty() || text.size() == 4; };
        if (has_six_digit_clocks(column) || std::ranges::all_of(values, is_hhmm))
            content = digit_clock;
    }
    return contents_[column].emplace(content);
}

CaseVariation SampleStatistics::compute_variation(std::size_t column) const {
    const std::vector<std::string_view>& values = sample_.values[column];
    CaseVariation variation;
    for (std::size_t row = 0; row < values.size(); ++row) {
        const std::size_t previous = previous_rows_[row];
        if (previous == no_row || values[row].empty() || values[previous].empty()) continue;
        ++variation.pair_count;
        variation.change_count += values[row] != values[previous] ? 1 : 0;
    }
    return variation;
}

bool SampleStatistics::has_repeated_case() const {
    return std::ranges::any_of(previous_rows_, [](std::size_t row) { return row != no_row; });
}

bool SampleStatistics::holds_identifiers(std::size_t column) const {
    const auto has_digit = [](std::string_view text) {
        return text.find_first_of(digit_characters) != std::string_view::npos;
    };
    const std::vector<std::string_view>& values = sample_.values[column];
    return std::ranges::all_of(values, is_integer_text) ||
           (std::ranges::all_of(values, has_digit) && has_distinct_values(column));
}

bool SampleStatistics::has_distinct_values(std::size_t column) const {
    boost::unordered_flat_set<std::string_view, std::hash<std::string_view>> seen;
    return std::ranges::all_of(sample_.values[column],
                               [&](std::string_view text) { return seen.insert(text).second; });
}

bool SampleStatistics::has_six_digit_clocks(std::size_t column) const {
    return std::ranges::any_of(sample_.values[column], [](std::string_view text) {
        return (text.size() == 5 || text.size() == 6) && is_integer_text(text);
    });
}

bool SampleStatistics::follows(std::size_t end, std::size_t start) {
    const bool compares_days =
        get_content(end) == ColumnContent::date || get_content(start) == ColumnContent::date;
    return std::ranges::any_of(std::array{false, true}, [&](bool month_first) {
        std::size_t row_count = 0;
        std::size_t earlier_count = 0;
        for (std::size_t row = 0; row < previous_rows_.size(); ++row) {
            auto start_time = parse_time(sample_.values[start][row], month_first);
            const auto end_time = parse_time(sample_.values[end][row], month_first);
            if (!start_time || !end_time) continue;
            if (compares_days) start_time = std::chrono::floor<std::chrono::days>(*start_time);
            ++row_count;
            earlier_count += *end_time < *start_time ? 1 : 0;
        }
        return row_count > 0 && 10 * earlier_count <= row_count;
    });
}

bool SampleStatistics::are_mostly_sequential(std::size_t start, std::size_t end) {
    return std::ranges::any_of(std::array{false, true}, [&](bool month_first) {
        const auto read_interval = [&](std::size_t row) {
            return std::pair{parse_time(sample_.values[start][row], month_first),
                             parse_time(sample_.values[end][row], month_first)};
        };
        std::ptrdiff_t balance = 0;
        for (const auto [row, previous] : std::views::enumerate(previous_rows_)) {
            if (previous == no_row) continue;
            const auto [first, second] = std::minmax({read_interval(previous), read_interval(row)});
            if (first.first && first.second) balance += first.second <= second.first ? 1 : -1;
        }
        return balance >= 0;
    });
}

bool SampleStatistics::holds_meridiems(std::size_t column) const {
    return !sample_.values[column].empty() &&
           std::ranges::all_of(sample_.values[column], [](std::string_view text) {
               return boost::iequals(text, "AM") || boost::iequals(text, "PM");
           });
}

bool SampleStatistics::has_decreasing_times(std::size_t column) {
    return std::ranges::all_of(std::array{false, true}, [&](bool month_first) {
        std::vector<Time> latest(previous_rows_.size());
        for (std::size_t row = 0; row < latest.size(); ++row) {
            const Time before =
                previous_rows_[row] != no_row ? latest[previous_rows_[row]] : Time::min();
            latest[row] = parse_time(sample_.values[column][row], month_first).value_or(before);
            if (latest[row] < before) return true;
        }
        return false;
    });
}

std::strong_ordering SampleStatistics::compare_year_first_fit(std::size_t column) {
    DateRange year_first;
    DateRange day_first;
    DateRange month_first;
    for (const std::string_view text : sample_.values[column]) {
        if (is_null_time(text)) continue;
        const std::string_view date = get_two_digit_date(text);
        const time::ParsedTime parsed = times_.parse(std::string{"20"}.append(date));
        if (parsed.format == time::TimeFormat::invalid) return std::strong_ordering::less;
        year_first.add(parsed);
        day_first.add(times_.parse(date, false));
        month_first.add(times_.parse(date, true));
    }
    if (year_first.get_length() == Duration::max()) return std::strong_ordering::less;
    return std::min(day_first.get_length(), month_first.get_length()) <=> year_first.get_length();
}

std::string_view SampleStatistics::get_first_value(std::size_t column) const {
    const auto found = std::ranges::find_if_not(sample_.values[column], is_null_time);
    return found != sample_.values[column].end() ? *found : std::string_view{};
}

}  // namespace knockon::parsing
