#include "text/number_text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace knockon::text {

std::string format_integer(std::int64_t number) {
    const std::string digits = fmt::format("{}", fmt::group_digits(std::abs(number)));
    return number < 0 ? "-" + digits : digits;
}

std::string format_count(std::int64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", format_integer(number), noun, number == 1 ? "" : "s");
}

DurationUnit select_duration_unit(std::chrono::duration<double> duration) {
    const double seconds = std::abs(duration.count());
    if (seconds > 0 && seconds < 1e-3) return {"microsecond", 1e-6};
    if (seconds > 0 && seconds < 1) return {"millisecond", 1e-3};
    if (seconds < 60) return {"second", 1};
    if (seconds < 3600) return {"minute", 60};
    return seconds < 2 * 86400 ? DurationUnit{"hour", 3600} : DurationUnit{"day", 86400};
}

std::string format_amount(double amount) {
    const bool is_integral = std::abs(amount) >= 10 || std::fmod(std::round(amount * 10), 10) == 0;
    return is_integral ? format_integer(std::llround(amount)) : fmt::format("{:.1f}", amount);
}

std::string format_duration(std::chrono::duration<double> duration, const DurationUnit& unit) {
    const std::string amount = format_amount(duration.count() / unit.seconds);
    return fmt::format("{} {}{}", amount, unit.name, amount == "1" ? "" : "s");
}

std::string format_duration(std::chrono::duration<double> duration) {
    return format_duration(duration, select_duration_unit(duration));
}

}  // namespace knockon::text
