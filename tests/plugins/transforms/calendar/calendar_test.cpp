#include <functional>
#include <random>

#include "inference.hpp"
#include "support/catch.hpp"
#include "time/time_zone.hpp"

namespace knockon::calendar {
namespace {

using Rate = std::function<double(cctz::civil_minute)>;

/// Rejection-samples `attempt_count` minutes of 2023, with the acceptance probability `rate`.
EventCounts sample_events_in_2023(const std::string& zone_name, int attempt_count,
                                  const Rate& rate) {
    const cctz::time_zone zone = time::load_time_zone(zone_name);
    std::mt19937 random{7};
    EventCounts counts;
    while (attempt_count-- > 0) {
        const auto time = cctz::civil_minute{2023} + random() % (365 * minutes_per_day);
        if (random() % 1000 < 1000 * rate(time)) counts.add(cctz::convert(time, zone));
    }
    return counts;
}

Rate make_rate(const std::string& text, double closed_rate = 0) {
    return [hours = parse_hours(text), closed_rate](cctz::civil_minute time) {
        return hours[get_minute_of_week(time)] ? 1 : closed_rate;
    };
}

TEST_CASE("format_hours is the inverse of parse_hours") {
    const std::string text = GENERATE("Mon-Fri 09:00-17:00", "Mon-Sun", "Mon-Thu, Sun",
                                      "Mon-Fri 08:30-12:00 13:00-24:00, Sat 09:00-13:00");
    CHECK(format_hours(parse_hours(text)) == text);
    CHECK(format_hours(parse_hours("sun 22:00-6:00")) == "Mon 00:00-06:00, Sun 22:00-24:00");
}

TEST_CASE("parse_hours rejects invalid text with an example") {
    const std::string text = GENERATE("", "Mo-Fr", "9-17", "Mon 9-17", "Mon 09:00-25:00",
                                      "Mon 09:00-17:00x", "Mon 09:00-09:00");
    CHECK_THROWS_WITH(parse_hours(text), contains_substring("Mon-Fri 09:00-17:00"));
}

TEST_CASE("working intervals follow daylight saving time and skip holidays") {
    const Schedule schedule{parse_hours("Mon-Fri 09:00-17:00"),
                            time::load_time_zone("Europe/Berlin"),
                            {cctz::civil_day{2023, 3, 27}}};
    const auto intervals = list_working_intervals(schedule, cctz::civil_day{2023, 3, 24},
                                                  cctz::civil_day{2023, 3, 28});
    REQUIRE(intervals.size() == 2);
    CHECK(intervals[1].start - intervals[0].start == std::chrono::hours{4 * 24 - 1});
}

TEST_CASE("hours and zone are inferred despite events outside working hours") {
    const auto [zone, hours] = GENERATE(table<std::string, std::string>(
        {{"UTC", "Mon-Fri 08:30-17:00"},
         {"Europe/Berlin", "Mon-Fri 09:00-17:00"},
         {"America/Chicago", "Mon-Fri 09:00-12:00 13:00-17:00"},
         {"UTC", "Mon-Fri 09:00-17:00, Sat 09:00-13:00"},
         {"UTC", "Mon-Thu 08:00-16:00, Sun 08:00-16:00"},
         {"UTC", "Mon 22:00-24:00, Tue-Fri 00:00-06:00 22:00-24:00, Sat 00:00-06:00"}}));
    const EventCounts counts = sample_events_in_2023(zone, 60'000, make_rate(hours, 0.002));
    CHECK(infer_zone(counts).name() == zone);
    CHECK(format_hours(infer_hours(counts, infer_zone(counts))) == hours);
}

TEST_CASE("all time is working time for continuous activity or a small sample") {
    const int attempt_count = GENERATE(30, 200, 1000, 30'000);
    const EventCounts counts =
        sample_events_in_2023("UTC", attempt_count, make_rate("Mon-Fri 09:00-17:00", 0.4));
    CHECK(infer_hours(counts, infer_zone(counts)).all());
}

TEST_CASE("date-only timestamps produce full working days") {
    EventCounts counts;
    for (int event = 0; event < 2000; ++event) {
        const std::chrono::sys_days day{std::chrono::days{19'000 + event % 350}};
        if (std::chrono::weekday{day}.iso_encoding() <= 5) counts.add(day);
    }
    CHECK(format_hours(infer_hours(counts, infer_zone(counts))) == "Mon-Fri");
}

TEST_CASE("an inactive period is a holiday unless cases keep arriving") {
    const Rate office = make_rate("Mon-Fri 09:00-17:00");
    const std::set easter{cctz::civil_day{2023, 4, 7}, cctz::civil_day{2023, 4, 10}};
    const auto is_shutdown = [](cctz::civil_minute time) {
        return time.month() == 8 && time.day() < 15;
    };
    const EventCounts counts = sample_events_in_2023("UTC", 60'000, [&](cctz::civil_minute time) {
        return is_shutdown(time) || easter.contains(cctz::civil_day{time}) ? 0 : office(time);
    });
    const EventCounts arrivals = sample_events_in_2023("UTC", 20'000, [&](cctz::civil_minute time) {
        return easter.contains(cctz::civil_day{time}) ? 0 : office(time);
    });
    const Schedule schedule{parse_hours("Mon-Fri 09:00-17:00"), {}, {}};
    CHECK(infer_holidays(counts, arrivals, schedule) == easter);
    // Ten working days in August.
    CHECK(infer_holidays(counts, counts, schedule).size() == easter.size() + 10);
}

}  // namespace
}  // namespace knockon::calendar
