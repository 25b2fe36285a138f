#include "base/units.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <span>

namespace knockon::host {
namespace {

struct Unit {
    double size;
    std::string_view names;  // Each name is enclosed in spaces.
};

constexpr Unit time_units[] = {
    {1, " us "},
    {1e3, " ms "},
    {1e6, " s sec second seconds "},
    {60e6, " m min minute minutes "},
    {3600e6, " h hour hours "},
    {86400e6, " d day days "},
    {7 * 86400e6, " w week weeks "},
};

constexpr Unit byte_units[] = {
    {1, "  b "},
    {0x1p10, " k kb kib "},
    {0x1p20, " m mb mib "},
    {0x1p30, " g gb gib "},
    {0x1p40, " t tb tib "},
};

/// Small enough to add to any timestamp without overflow.
constexpr double max_amount = 1e18;

std::optional<double> parse_amount(std::string_view text, std::span<const Unit> units) {
    if (text.empty()) return std::nullopt;
    double total = 0;
    const char* const end = text.data() + text.size();
    for (const char* cursor = text.data(); cursor != end;) {
        double number = 0;
        const auto [number_end, error] =
            std::from_chars(cursor, end, number, std::chars_format::fixed);
        if (error != std::errc{} || !(number >= 0)) return std::nullopt;
        std::string name = " ";
        for (cursor = number_end;
             cursor != end && std::isdigit(static_cast<unsigned char>(*cursor)) == 0; ++cursor) {
            if (*cursor != ' ')
                name += static_cast<char>(std::tolower(static_cast<unsigned char>(*cursor)));
        }
        name += ' ';
        const auto unit = std::ranges::find_if(units, [&](const Unit& candidate) {
            return candidate.names.find(name) != std::string::npos;
        });
        if (unit == units.end()) return std::nullopt;
        total += number * unit->size;
    }
    return total <= max_amount ? std::optional{total} : std::nullopt;
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
    const auto amount = text == "0" ? 0 : parse_amount(text, time_units);
    return amount ? std::optional{Duration{std::llround(*amount)}} : std::nullopt;
}

std::optional<std::size_t> parse_bytes(std::string_view text) {
    const auto amount = parse_amount(text, byte_units);
    return amount ? std::optional{static_cast<std::size_t>(*amount)} : std::nullopt;
}

}  // namespace knockon::host
