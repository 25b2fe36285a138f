// Formats integers and durations for display.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace knockon::text {

/// "12,345".
std::string format_integer(std::int64_t number);

/// "1 case", "2,000 cases".
std::string format_count(std::int64_t number, std::string_view noun);

/// "3.5", "1,200".
std::string format_amount(double amount);

struct DurationUnit {
    std::string name;
    double seconds = 1;
};

DurationUnit select_duration_unit(std::chrono::duration<double> duration);
std::string format_duration(std::chrono::duration<double> duration, const DurationUnit& unit);

/// "45 seconds", "3.5 hours", "1,200 days".
std::string format_duration(std::chrono::duration<double> duration);

}  // namespace knockon::text
