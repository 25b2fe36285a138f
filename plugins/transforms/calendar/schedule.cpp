#include "schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>
#include <stdexcept>

namespace knockon::calendar {
namespace {

constexpr std::array<std::string_view, 7> day_names{"Mon", "Tue", "Wed", "Thu",
                                                    "Fri", "Sat", "Sun"};

/// The minutes of one day in [`first`, `second`).
using Shift = std::pair<int, int>;

[[noreturn]] void throw_invalid_hours(std::string_view part) {
    throw std::invalid_argument{fmt::format(
        R"(cannot parse "{}" in "hours"; expected a value such as "Mon-Fri 09:00-17:00, Sat 09:00-13:00")",
        part)};
}

int parse_day(std::string name) {
    for (char& letter : name) letter = static_cast<char>(std::tolower(letter & 0xff));
    if (!name.empty()) name[0] = static_cast<char>(std::toupper(name[0] & 0xff));
    const auto day = std::ranges::find(day_names, name);
    if (day == day_names.end()) throw_invalid_hours(name);
    return static_cast<int>(day - day_names.begin());
}

Shift parse_shift(const std::string& text) {
    std::istringstream stream{text};
    const auto parse_time_of_day = [&] {
        int hour = -1;
        int minute = -1;
        stream >> hour;
        if (stream.get() == ':') stream >> minute;
        const bool valid = stream && hour >= 0 && hour <= 24 && minute >= 0 && minute < 60;
        if (!valid || hour * 60 + minute > minutes_per_day) throw_invalid_hours(text);
        return hour * 60 + minute;
    };
    const int start = parse_time_of_day();
    if (stream.get() != '-') throw_invalid_hours(text);
    const int end = parse_time_of_day();
    if (!stream.eof() || start == end) throw_invalid_hours(text);
    return {start, end > start ? end : end + minutes_per_day};
}

void add_hours(const std::string& part, WeeklyHours& hours) {
    std::istringstream words{part};
    std::string days;
    words >> days;
    const std::size_t dash = days.find('-');
    const int first = parse_day(days.substr(0, dash));
    const int last = dash == std::string::npos ? first : parse_day(days.substr(dash + 1));

    std::vector<Shift> shifts;
    for (std::string word; words >> word;) shifts.push_back(parse_shift(word));
    if (shifts.empty()) shifts.emplace_back(0, minutes_per_day);
    for (int day = first; day <= (last < first ? last + 7 : last); ++day) {
        for (const auto& [start, end] : shifts) {
            for (int minute = start; minute < end; ++minute) {
                hours.set((day * minutes_per_day + minute) % minutes_per_week);
            }
        }
    }
}

std::array<std::vector<Shift>, 7> list_shifts_by_day(const WeeklyHours& hours) {
    std::array<std::vector<Shift>, 7> days;
    for (int minute = 0; minute < minutes_per_week; ++minute) {
        if (!hours[minute]) continue;
        std::vector<Shift>& shifts = days[minute / minutes_per_day];
        const int day_minute = minute % minutes_per_day;
        if (shifts.empty() || shifts.back().second != day_minute) {
            shifts.emplace_back(day_minute, day_minute);
        }
        ++shifts.back().second;
    }
    return days;
}

}  // namespace

WeeklyHours parse_hours(std::string_view text) {
    WeeklyHours hours;
    std::istringstream parts{std::string{text}};
    for (std::string part; std::getline(parts, part, ',');) add_hours(part, hours);
    if (hours.none()) throw_invalid_hours(text);
    return hours;
}

std::string format_hours(const WeeklyHours& hours) {
    const auto days = list_shifts_by_day(hours);
    std::vector<std::string> parts;
    for (std::size_t first = 0, last = 0; first < days.size(); first = ++last) {
        while (last + 1 < days.size() && days[last + 1] == days[first]) ++last;
        if (days[first].empty()) continue;
        std::string part{day_names[first]};
        if (last > first) part += fmt::format("-{}", day_names[last]);
        for (const auto& [start, end] : days[first]) {
            if (end - start == minutes_per_day) continue;
            part +=
                fmt::format(" {:02}:{:02}-{:02}:{:02}", start / 60, start % 60, end / 60, end % 60);
        }
        parts.push_back(part);
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<WorkingInterval> list_working_intervals(const Schedule& schedule, cctz::civil_day first,
                                                    cctz::civil_day last) {
    const auto days = list_shifts_by_day(schedule.hours);
    std::vector<WorkingInterval> result;
    for (cctz::civil_day day = first; day <= last; ++day) {
        if (schedule.holidays.contains(day)) continue;
        const auto to_instant = [&](int minute) {
            return cctz::convert(cctz::civil_minute{day} + minute, schedule.zone);
        };
        for (const auto& [start, end] : days[get_day_of_week(day)]) {
            const WorkingInterval next{to_instant(start), to_instant(end)};
            if (!result.empty() && result.back().end >= next.start) {
                result.back().end = next.end;
            } else if (next.start < next.end) {
                result.push_back(next);
            }
        }
    }
    return result;
}

}  // namespace knockon::calendar
