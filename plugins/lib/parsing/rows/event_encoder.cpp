#include "parsing/rows/event_encoder.hpp"

#include <fmt/format.h>

#include <bit>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "event_log/placeholder_time.hpp"
#include "parsing/rows/limits.hpp"
#include "parsing/rows/text.hpp"
#include "text/number_text.hpp"

namespace knockon::parsing {
namespace {

using time::TimeFormat;

constexpr std::int64_t microseconds_per_second = 1'000'000;

constexpr unsigned get_format_bit(TimeFormat form) {
    return 1U << std::to_underlying(form);
}

/// Whether `time` is a placeholder date in a row that also has `other_time`.
bool is_placeholder_beside(std::int64_t time, std::int64_t other_time) {
    return event_log::is_placeholder(Time{Duration{time}}, Duration{std::abs(time - other_time)});
}

/// The second word of `head`, with a size of `words`.
constexpr Word pack_record_fields(EventRecord head, Word words) {
    return Word{head.activity} | Word{head.is_running} << 30 | Word{head.is_date_only} << 31 |
           words << 44;
}
#ifndef __clang__  // Its constexpr bit_cast does not support bit-fields.
static_assert(std::bit_cast<std::array<Word, 2>>(EventRecord{0, 5, 0, 1, 0, 3})[1] ==
              pack_record_fields({0, 5, 0, 1, 0, 0}, 3));
#endif

bool parse_sort_key(std::string_view text, double& value) {
    const char* end = text.data() + text.size();
    return text.empty() ||
           (std::from_chars(text.data(), end, value).ptr == end && !std::isnan(value));
}

/// Spreadsheets round a long id to the form "1.23457E+11", which may merge distinct cases.
bool is_rounded_id(std::string_view id) {
    return id.size() > 6 && id[id.size() - 3] == '+' && id[id.size() - 4] == 'E' &&
           (id[1] == '.' || id[1] == ',') && id.find_first_not_of("0123456789", 2) == id.size() - 4;
}

std::string format_time_hint(std::string_view text, const std::string& format) {
    if (const std::string_view zone = time::find_zone_abbreviation(text); !zone.empty()) {
        const bool is_valid_without_zone =
            time::TimeParser{format}
                .parse(std::string{text}.replace(zone.data() - text.data(), zone.size(), "UTC"))
                .format != TimeFormat::invalid;
        if (is_valid_without_zone) {
            return fmt::format(
                "has the zone abbreviation {}, which is ambiguous or unknown; name a zone that "
                "uses it, as in --timezone America/Chicago for CST or Asia/Kolkata for IST",
                zone);
        }
    }
    if (!format.empty())
        return fmt::format("does not match the time format {}", quote_value(format));
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    if (digits <= 2 && text.substr(digits).starts_with(':')) {
        return "is a time of day; it needs a valid date, in the same column or in one whose name "
               "has \"date\" for \"time\"";
    }
    if (digits == 5)
        return "may be a spreadsheet's count of days; if so, add --timestamp-format excel";
    if (digits == 9 || digits == 10) return "may be Unix seconds; if so, add --timestamp-format %s";
    if (digits == 12 || digits == 13) {
        return "may be Unix milliseconds; if so, add --timestamp-format %Q";
    }
    const bool has_word = std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0; }) >= 3;
    return fmt::format(
        "is not a valid time in a recognized format; specify its pattern, as in "
        "--timestamp-format '%d/%m/%Y %H:%M'{}",
        has_word ? ", or the language of its month name, as in --set log.locale=pl" : "");
}

}  // namespace

Interners Interners::make_with_activity_limit(const Intern& intern) {
    struct Seen {
        std::mutex mutex;
        std::unordered_set<std::uint32_t> symbols;
    };
    const auto activity = [intern, seen = std::make_shared<Seen>()](std::string_view text) {
        const std::uint32_t symbol = intern(text);
        const std::scoped_lock lock{seen->mutex};
        seen->symbols.insert(symbol);
        return seen->symbols.size() <= max_activities ? symbol : 0;
    };
    return {activity, intern};
}

EventEncoder::EventEncoder(const EventPlan& plan, const ReaderOptions& options,
                           const Interners& interners)
    : plan_{plan},
      layout_{plan.get_layout()},
      has_times_{plan.has_times()},
      has_local_times_{has_times_ && options.timezone != "UTC"},
      has_date_{!plan.get_column_name(Role::date).empty()},
      has_start_date_{!plan.get_column_name(Role::start_date).empty()},
      case_part_count_{options.case_columns.size()},
      time_format_{options.timestamp_format},
      times_{options.timestamp_format, options.timezone, options.locale},
      utc_times_{options.timestamp_format, "UTC", options.locale},
      activities_{interners.activity},
      symbols_{interners.other} {}

void EventEncoder::begin_block(bool month_first) {
    block_.cases.clear();
    block_ = {.cases = std::move(block_.cases),
              .has_local_times = has_local_times_,
              .read_month_first = month_first};
    case_id_chunks_.clear();
    used_words_ = 0;
    formats_seen_ = get_format_bit(TimeFormat::unambiguous) | get_format_bit(TimeFormat::invalid);
    initial_ambiguous_count_ = times_.get_zone().get_ambiguous_count();
}

const EventBlock& EventEncoder::end_block(std::size_t lines) {
    block_.records = std::span{words_}.first(used_words_);
    block_.lines = lines;
    block_.counters.ambiguous_local_times =
        times_.get_zone().get_ambiguous_count() - initial_ambiguous_count_;
    return block_;
}

[[gnu::always_inline]] inline EventEncoder::RowTime EventEncoder::convert_time(
    time::ParsedTime parsed, std::string_view text) {
    if ((formats_seen_ & get_format_bit(parsed.format)) == 0)
        record_time_format(parsed.format, text);
    RowTime converted;
    if (parsed.format != TimeFormat::invalid)
        converted.value = parsed.time.time_since_epoch().count();
    if (has_local_times_) {
        converted.repeat_seconds =
            static_cast<std::int32_t>(times_.get_zone().take_repeat_length().count());
    }
    converted.is_date_only = parsed.is_date_only;
    return converted;
}

[[gnu::always_inline]] inline EventEncoder::RowTime EventEncoder::parse_time(
    std::string_view text) {
    text = trim_blanks(text);
    return convert_time(times_.parse(text, block_.read_month_first), text);
}

/// `clock` may also be a complete timestamp.
[[gnu::noinline]] EventEncoder::RowTime EventEncoder::parse_time(std::string_view clock,
                                                                 std::string_view date,
                                                                 int added_days) {
    clock = trim_blanks(clock);
    if (clock.empty()) return {};
    if (date.empty()) return parse_time(clock);
    constexpr std::size_t clock_digits = 6;
    if (clock.size() < clock_digits && plan_.has_six_digit_clocks())
        clock = padded_clock_.assign(clock_digits - clock.size(), '0').append(clock);
    const auto parse_joined = [&] {
        RowTime joined = convert_time(
            times_.parse_date_and_clock(trim_blanks(date), clock, block_.read_month_first,
                                        std::chrono::days{added_days}),
            trim_blanks(date));
        joined.is_joined = true;
        return joined;
    };
    // Parsed alone, "12.30.05" and a spreadsheet's "0.52" would be read as dates.
    const bool is_clock = clock.size() <= std::string_view{"12.30.05"}.size() ||
                          clock.starts_with("0.") || clock.starts_with("0,") ||
                          clock.substr(0, 3).contains(':');
    const RowTime first_attempt = is_clock ? parse_joined() : parse_time(clock);
    if (first_attempt.value != no_time) return first_attempt;
    return is_clock ? parse_time(clock) : parse_joined();
}

bool EventEncoder::is_absent_time(std::string_view text) {
    if (is_null_time(text)) return true;
    const time::ParsedTime parsed = utc_times_.parse(trim_blanks(text));
    return parsed.format != TimeFormat::invalid && event_log::resembles_placeholder(parsed.time);
}

/// With one date for both times of day, an end before the start is a day later than the start.
[[gnu::noinline]] void EventEncoder::read_split_times(const RowValues& values, RowTimes& times) {
    const std::string_view date = values[has_date_ ? Role::date : Role::start_date];
    const std::string_view start_date = values[has_start_date_ ? Role::start_date : Role::date];
    times.end = has_date_ && values[Role::time].empty() ? parse_time(date)
                                                        : parse_time(values[Role::time], date);
    times.start = parse_time(values[Role::start], start_date);
    if (times.end.value == no_time || (has_date_ && has_start_date_)) return;
    if (times.start.value <= times.end.value + times.end.repeat_seconds * microseconds_per_second)
        return;
    if (has_start_date_ && times.end.is_joined) {
        times.end = parse_time(values[Role::time], date, 1);
    } else if (has_date_ && times.start.is_joined && !times.end.is_date_only) {
        times.start = parse_time(values[Role::start], start_date, -1);
    }
}

/// An activity with a real start and no real end is running. Otherwise the row is bad.
[[gnu::noinline]] bool EventEncoder::read_missing_end(const RowValues& values, RowTimes& times) {
    const bool has_null_date = !values[Role::date].empty() && is_null_time(values[Role::date]);
    const bool has_real_start =
        times.start.value != no_time &&
        !event_log::is_placeholder(Time{Duration{times.start.value}}, Duration{});
    if (times.end.value == no_time) {
        const bool is_null = has_null_date || is_null_time(values[Role::time]);
        if (!is_null || !has_real_start) return reject_value(Role::time, values[Role::time]);
    } else if (!has_real_start) {
        return true;
    }
    times.end = times.start;
    // A start event has its completion in another row.
    times.is_running = !boost::istarts_with(values[Role::lifecycle], "start");
    if (!times.is_running) times.start = {};
    return true;
}

[[gnu::always_inline]] inline bool EventEncoder::read_times(const RowValues& values,
                                                            RowTimes& times) {
    if (has_date_ || has_start_date_) {
        read_split_times(values, times);
    } else {
        // Assigned by member: copying the struct causes a store-forwarding stall.
        const auto read_time = [&](Role role, RowTime& target) __attribute__((always_inline)) {
            const RowTime parsed = parse_time(values[role]);
            target.value = parsed.value;
            target.repeat_seconds = parsed.repeat_seconds;
            target.is_date_only = parsed.is_date_only;
        };
        read_time(Role::time, times.end);
        if (!values[Role::start].empty()) read_time(Role::start, times.start);
    }
    if (times.start.value == no_time) {
        if (times.end.value == no_time) return reject_value(Role::time, values[Role::time]);
        const bool is_null =
            values[Role::start].empty() || is_null_time(values[Role::start]) ||
            (!values[Role::start_date].empty() && is_null_time(values[Role::start_date]));
        return is_null || reject_value(Role::start, values[Role::start]);
    }
    if (times.end.value == no_time || is_placeholder_beside(times.end.value, times.start.value))
        return read_missing_end(values, times);
    if (times.end.is_date_only && times.start.value > times.end.value &&
        Duration{times.start.value - times.end.value} < std::chrono::days{1}) {
        times.end = times.start;
    }
    return true;
}

/// Joins the parts with "+", which is escaped with a backslash inside a part.
[[gnu::noinline]] bool EventEncoder::join_case_id(const RowValues& values, std::string_view& id) {
    constexpr std::size_t chunk_bytes = 64 << 10;
    const auto roles = std::span{case_roles}.first(case_part_count_);
    std::size_t max_size = 0;
    for (const Role role : roles) {
        if (is_null_name(values[role]) || is_rounded_id(values[role]))
            return reject_value(role, values[role]);
        max_size += 2 * values[role].size() + 1;
    }
    if (case_id_chunks_.empty() ||
        case_id_chunks_.back().capacity() - case_id_chunks_.back().size() < max_size) {
        case_id_chunks_.emplace_back().reserve(std::max(chunk_bytes, max_size));
    }
    std::string& chunk = case_id_chunks_.back();
    const std::size_t offset = chunk.size();
    for (const Role role : roles) {
        if (role != Role::case_id) chunk += '+';
        for (const char c : values[role]) {
            if (c == '+' || c == '\\') chunk += '\\';
            chunk += c;
        }
    }
    id = std::string_view{chunk}.substr(offset);
    return true;
}

void EventEncoder::record_time_format(TimeFormat form, std::string_view text) {
    formats_seen_ |= get_format_bit(form);
    auto& first = form == TimeFormat::day_first     ? block_.day_first
                  : form == TimeFormat::month_first ? block_.month_first
                                                    : block_.ambiguous;
    first = RowDiagnostic{row_offset_, std::string{text}};
}

inline Word* EventEncoder::reserve_record(std::size_t words) {
    if (words_.size() < record_start_ + words) words_.resize(2 * (record_start_ + words));
    used_words_ = record_start_ + words;
    return words_.data() + record_start_;
}

[[gnu::always_inline]] inline void EventEncoder::begin_record(EventRecord head, std::int64_t start,
                                                              double sorting,
                                                              const RowValues& values) {
    record_start_ = used_words_;
    record_bytes_ = layout_.fixed_words * sizeof(Word);
    Word* record = reserve_record(layout_.fixed_words);
    // Packed by hand: assigning the bit-fields causes a store-forwarding stall.
    record[0] = head.time;
    record[1] = pack_record_fields(head, layout_.fixed_words);
    if (layout_.start != 0) std::memcpy(record + layout_.start, &start, sizeof start);
    if (layout_.sorting != 0) std::memcpy(record + layout_.sorting, &sorting, sizeof sorting);
    if (layout_.symbols != 0) {
        const auto intern_optional = [&](std::string_view text) {
            return is_null_name(text) || !check_value_size(text) ? 0 : symbols_.get_symbol(text);
        };
        const EventSymbols symbols{intern_optional(values[Role::resource]),
                                   intern_optional(values[Role::lifecycle])};
        std::memcpy(record + layout_.symbols, &symbols, sizeof symbols);
        block_.counters.symbols_seen.resource |= symbols.resource;
        block_.counters.symbols_seen.lifecycle |= symbols.lifecycle;
    }
}

bool EventEncoder::add(std::size_t offset, const RowValues& values) {
    row_offset_ = offset;
    std::string_view id = values[Role::case_id];
    if (is_null_name(id) || is_rounded_id(id)) return reject_value(Role::case_id, id);
    if (case_part_count_ > 1 && !join_case_id(values, id)) return false;
    if (is_null_name(values[Role::activity]))
        return reject_value(Role::activity, values[Role::activity]);
    RowTimes times;
    if (!has_times_) {
        times.end.value = 0;
    } else if (!read_times(values, times)) {
        return false;
    }
    double sorting = 0;
    if (!parse_sort_key(values[Role::sorting], sorting)) {
        return reject_value(Role::sorting, values[Role::sorting]);
    }
    if (!check_value_size(id) || !check_value_size(values[Role::activity])) return false;
    const std::uint32_t activity = activities_.get_symbol(values[Role::activity]);
    if (activity == 0) {
        fail(offset,
             fmt::format("the column {} has more than {} distinct activities, the limit; "
                         "if it contains ids or free text, choose another with --activity NAME",
                         quote_value(plan_.get_column_name(Role::activity)),
                         text::format_integer(max_activities)));
        return false;
    }

    begin_record({times.end.value, activity, times.is_running, times.end.is_date_only},
                 times.start.value, sorting, values);
    block_.counters.has_starts |= times.start.value != no_time;
    block_.counters.has_date_only_times |= times.end.is_date_only;
    block_.counters.running_activities += times.is_running ? 1 : 0;
    if ((times.end.repeat_seconds | times.start.repeat_seconds) != 0) {
        block_.repeated_times.push_back({record_start_, layout_.start,
                                         times.end.repeat_seconds * microseconds_per_second,
                                         times.start.repeat_seconds * microseconds_per_second});
    }
    block_.cases.emplace_back(id);
    return true;
}

void EventEncoder::add_attribute(AttributeUse use, std::string_view value, DeclaredType declared) {
    if (value.empty() || !check_value_size(value)) return;
    std::array<char, time::max_iso_time_size> iso;
    if (use.type == Type::time) {
        const std::int64_t time = parse_time(value).value;
        if (time == no_time) {
            ++block_.counters.unreadable_attributes;
            return;
        }
        value = {iso.data(), time::write_iso_time(Time{Duration{time}}, iso.data())};
        declared = DeclaredType::text;
    }
    auto& kinds = block_.counters.attribute_kinds;
    if (use.index >= kinds.size()) kinds.resize(use.index + 1);
    if ((kinds[use.index] & text_kind) == 0) {
        kinds[use.index] |= use.type == Type::text ? text_kind : classify_value(value, declared);
    }

    const AttributeHeader head{use.index, static_cast<std::uint32_t>(value.size())};
    const std::size_t byte_offset =
        std::exchange(record_bytes_, record_bytes_ + sizeof head + value.size());
    const std::size_t words = count_words(record_bytes_);
    Word* record = reserve_record(words + 1);
    char* bytes = reinterpret_cast<char*>(record);
    std::memcpy(bytes + byte_offset, &head, sizeof head);
    std::memcpy(bytes + byte_offset + sizeof head, value.data(), value.size());
    std::memset(bytes + record_bytes_, 0, sizeof(Word));
    reinterpret_cast<EventRecord*>(record)->words = words;
    used_words_ = record_start_ + words;
}

inline bool EventEncoder::check_value_size(std::string_view value) {
    return value.size() <= max_value_bytes || reject_oversized_value(value);
}

[[gnu::cold]] bool EventEncoder::reject_oversized_value(std::string_view value) {
    fail(row_offset_, fmt::format("the value {} is longer than {} bytes, the limit",
                                  quote_value(value), text::format_integer(max_value_bytes)));
    return false;
}

[[gnu::cold]] bool EventEncoder::reject_value(Role role, std::string_view text) {
    return reject_row(row_offset_, [&] {
        const std::string& column = plan_.get_column_name(role);
        const std::string column_text =
            column.empty() ? "" : " in the column " + quote_value(column);
        if (is_null_name(text)) {
            return fmt::format("the {}{} is missing{}", get_option_name(role), column_text,
                               text.empty() ? "" : fmt::format(" ({})", text));
        }
        const std::string problem = std::ranges::contains(case_roles, role)
                                        ? "was rounded by a spreadsheet; export the ids as text"
                                    : role == Role::sorting ? "is not a number"
                                                            : format_time_hint(text, time_format_);
        return fmt::format("the {} {}{} {}", get_option_name(role), quote_value(text), column_text,
                           problem);
    });
}

void EventEncoder::fail(std::size_t offset, std::string reason) {
    if (!block_.failure) block_.failure = RowDiagnostic{offset, std::move(reason)};
}

}  // namespace knockon::parsing
