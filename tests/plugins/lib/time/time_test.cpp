#include <fmt/format.h>

#include <ctime>
#include <random>

#include "support/catch.hpp"
#include "time/time_parser.hpp"

namespace knockon::time {
namespace {

std::string read_time(std::string_view text, std::string_view format = "",
                      const std::string& zone = "UTC") {
    const ParsedTime parsed = TimeParser{format, zone}.parse(text);
    return parsed.format == TimeFormat::invalid ? "invalid" : format_iso_time(parsed.time);
}

TEST_CASE("all supported formats parse to the same instant") {
    for (const char* text : {"2021-01-07T12:35:00Z",
                             "2021-01-07t12:35:00z",
                             "2021-01-07 12:35",
                             "20210107T123500Z",
                             "20210107T1235",
                             "20210107123500",
                             "2021-01-07T12:35:00,000",
                             "2021-W01-4T12:35",
                             "2021W014T1235",
                             "2021-007T12:35",
                             "2021007T1235",
                             "2021-01-07T13:35+01",
                             "2021-01-07T18:05:00+0530",
                             "2021-01-07 07:35:00 -05:00",
                             "2021-01-07 12:35:00 UTC",
                             "2021-01-07T13:35:00+01:00[Europe/Berlin]",
                             "2021-01-07T12:35:00.000000999Z",
                             "2021/1/7 12:35",
                             "2021.01.07 12.35.00",
                             "2021-01-07 12:35 PM",
                             "7 Jan 2021 12:35",
                             "07-JAN-21 12.35.00.000000 PM",
                             "January 7, 2021, 12:35\u202Fp.m.",
                             "Thu, 07 Jan 2021 13:35:00 GMT+1",
                             "07.01.2021 12:35",
                             "7/1/21 12:35"}) {
        CAPTURE(text);
        CHECK(read_time(text) == "2021-01-07T12:35:00Z");
    }
}

TEST_CASE("boundary dates and times are parsed") {
    CHECK(read_time("0001-01-01") == "0001-01-01T00:00:00Z");
    CHECK(read_time("9999-12-31T23:59:59.999999") == "9999-12-31T23:59:59.999999Z");
    CHECK(read_time("1969-12-31T23:59:59.5") == "1969-12-31T23:59:59.500Z");
    CHECK(read_time("2020-02-28T24:00:00") == "2020-02-29T00:00:00Z");
    CHECK(read_time("2016-12-31T23:59:60Z") == "2017-01-01T00:00:00Z");
    CHECK(read_time("2021-01-07T12.5") == "2021-01-07T12:30:00Z");
    CHECK(read_time("2020-W53-5") == "2021-01-01T00:00:00Z");
    CHECK(read_time("31/12/68 12:05 AM") == "2068-12-31T00:05:00Z");
    CHECK(read_time("31/12/69") == "1969-12-31T00:00:00Z");
}

TEST_CASE("invalid timestamps are rejected") {
    for (const char* text : {"",
                             "NA",
                             "2021",
                             "2021-01",
                             "2021-02-29",
                             "2021-13-01",
                             "0000-01-01",
                             "2021-W53-1",
                             "2021-366",
                             "2021-01-07T",
                             "2021-01-07T24:01",
                             "2021-01-07 12:60",
                             "2021-01-07 13:00 PM",
                             "2021-01-07 12:35 CST",
                             "2021-01-07 72:00",
                             "7 Foo 2021",
                             "2021-01-07T12:35+25:00",
                             "2021-01-07 12:35:00 later",
                             "13/13/2021",
                             "07/01-2021",
                             "07/01/202",
                             "12:35",
                             "35:00.0",
                             "1610022900",
                             "1610112300",
                             "44203.5243",
                             "2021007",
                             "2021-01-07 7"}) {
        CAPTURE(text);
        CHECK(read_time(text) == "invalid");
    }
}

TEST_CASE("a parsed date reports its day/month order") {
    TimeParser parser;
    CHECK(parser.parse("17/05/2021").format == TimeFormat::day_first);
    CHECK(parser.parse("5/17/21").format == TimeFormat::month_first);
    CHECK(parser.parse("04/04/2021").format == TimeFormat::unambiguous);
    CHECK(parser.parse("03.04.2021").format == TimeFormat::ambiguous);
    CHECK(format_iso_time(parser.parse("03/04/2021", true).time) == "2021-03-04T00:00:00Z");
    CHECK(format_iso_time(parser.parse("03/04/2021", false).time) == "2021-04-03T00:00:00Z");
    CHECK(infer_time_pattern("3/4/21 9:27 PM", true) == "%m/%d/%y %I:%M %p");
    CHECK(infer_time_pattern("03.04.2021", false) == "%d.%m.%Y");
}

TEST_CASE("a format is followed exactly") {
    CHECK(read_time("04-01-2021:09.05", "%d-%m-%Y:%H.%M") == "2021-01-04T09:05:00Z");
    CHECK(read_time("210107 1:02:03.25 pm", "%y%m%d %I:%M:%S %p") == "2021-01-07T13:02:03.250Z");
    CHECK(read_time("2021-01-07 13:35:00:5+01", "%F %T:%f%z") == "2021-01-07T12:35:00.500Z");
    CHECK(read_time("-1.5", "%s", "Asia/Tokyo") == "1969-12-31T23:59:58.500Z");
    CHECK(read_time("1610022900123", "%Q") == "2021-01-07T12:35:00.123Z");
    CHECK(read_time("1610022900123", "%s") == "invalid");
    CHECK(read_time("07/01/21", "%d/%m/%Y") == "invalid");
    CHECK(read_time("07/01/2021 09:00", "%d/%m/%Y") == "invalid");
    CHECK_THROWS_WITH(TimeParser{"dd/MM/yyyy"},
                      contains_substring("needs a year, a month and a day"));
    CHECK_THROWS_WITH(TimeParser{"%Y-%M-%d %H:%M"}, contains_substring("repeated %M"));
    CHECK_THROWS_WITH(TimeParser{"%F %I:%M"}, contains_substring("no %p"));
}

TEST_CASE("a zone applies to times without an offset, across clock changes") {
    TimeParser berlin{"", "Europe/Berlin"};
    const auto read = [&](const char* text) { return format_iso_time(berlin.parse(text).time); };
    CHECK(read("2021-03-28 01:59") == "2021-03-28T00:59:00Z");
    CHECK(read("2021-03-28 03:00") == "2021-03-28T01:00:00Z");
    CHECK(read("2100-07-01 12:00") == "2100-07-01T10:00:00Z");
    CHECK(read("2100-07-01 12:00Z") == "2100-07-01T12:00:00Z");
    CHECK(berlin.get_zone().get_ambiguous_count() == 0);
    CHECK(read("2021-03-28 02:30") == "2021-03-28T01:30:00Z");
    CHECK(read("2021-10-31 02:30") == "2021-10-31T00:30:00Z");
    CHECK(berlin.get_zone().get_ambiguous_count() == 2);
    CHECK(read_time("2021-01-07 18:05", "", "+05:30") == "2021-01-07T12:35:00Z");
    CHECK_THROWS_WITH(TimeZone{"Berlin"}, contains_substring("Europe/Berlin"));
}

TEST_CASE("month names of other languages are read unless they are ambiguous") {
    for (const char* text :
         {"14. Mär 2023", "14-MRZ-23", "mar. 14 mars 2023", "14 mrt. 2023", "14 de marzo de 2023",
          "14 марта 2023", "2023. márc. 14", "März 14, 2023"}) {
        CAPTURE(text);
        CHECK(read_time(text) == "2023-03-14T00:00:00Z");
    }
    CHECK(read_time("3 DÉC. 2023 09:15") == "2023-12-03T09:15:00Z");
    CHECK(read_time("03|févr.|2023", "%d|%b|%Y") == "2023-02-03T00:00:00Z");
    CHECK(read_time("3 listopada 2023") == "invalid");
    CHECK(format_iso_time(TimeParser{"", "UTC", "pl"}.parse("3 listopada 2023").time) ==
          "2023-11-03T00:00:00Z");
}

TEST_CASE("a zone abbreviation needs a single offset, or a zone that uses it") {
    CHECK(read_time("2021-01-07 07:35 EST") == "2021-01-07T12:35:00Z");
    CHECK(read_time("Thu Jan 07 13:35:00 CET 2021", "%a %b %d %T %Z %Y") == "2021-01-07T12:35:00Z");
    CHECK(read_time("2021-01-07 18:05 IST") == "invalid");
    CHECK(read_time("2021-01-07 18:05 IST", "", "Asia/Kolkata") == "2021-01-07T12:35:00Z");
    CHECK(read_time("2021-07-07 04:35 PST") == "invalid");
    CHECK(read_time("2021-07-07 04:35 PST", "", "America/Los_Angeles") == "2021-07-07T12:35:00Z");
}

TEST_CASE("serial dates and hours past 24 are local times") {
    CHECK(read_time("45001,38889", "excel", "Europe/Berlin") == "2023-03-16T08:20:00Z");
    CHECK(read_time("45001.000002893519", "excel") == "2023-03-16T00:00:00.250Z");
    CHECK(read_time("45001 x", "excel") == "invalid");
    CHECK(read_time("2024-01-31 25:10:00") == "2024-02-01T01:10:00Z");
}

TEST_CASE("times from year 1 to 9999 are written as the C library does, and read back") {
    std::mt19937_64 random{1};
    std::uniform_int_distribution<std::time_t> any_second{-62'135'596'800, 253'402'300'799};
    for (int round = 0; round < 5000; ++round) {
        const std::time_t second = any_second(random);
        std::tm parts{};
        gmtime_r(&second, &parts);
        const Instant complete_size{std::chrono::seconds{second}};
        REQUIRE(format_iso_time(complete_size) ==
                fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", parts.tm_year + 1900,
                            parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min,
                            parts.tm_sec));
        const Instant time = complete_size + std::chrono::microseconds{random() % 1'000'000};
        REQUIRE(parse_iso_time(format_iso_time(time)).value().clock == time);
    }
}

}  // namespace
}  // namespace knockon::time
