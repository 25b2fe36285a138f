#include "time/time_zone.hpp"

#include <cctz/time_zone.h>
#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <span>
#include <sstream>
#include <stdexcept>

#include "time/time_scanner.hpp"

namespace knockon::time {
namespace {

/// The zones that the tz database lists in zone1970.tab. cctz cannot enumerate them.
std::vector<cctz::time_zone> load_all_zones() {
    const char* const directory = std::getenv("TZDIR");
    std::ifstream table{
        fmt::format("{}/zone1970.tab", directory != nullptr ? directory : "/usr/share/zoneinfo")};
    std::vector<cctz::time_zone> zones;
    for (std::string line, countries, coordinates, name; std::getline(table, line);) {
        if (line.starts_with('#')) continue;
        std::istringstream{line} >> countries >> coordinates >> name;
        if (cctz::time_zone zone; cctz::load_time_zone(name, &zone)) zones.push_back(zone);
    }
    return zones;
}

/// The offsets of `abbreviation` in `zones`, at each of `distances` in days from `day`.
std::set<int> collect_offsets(std::span<const cctz::time_zone> zones, std::string_view abbreviation,
                              std::chrono::sys_days day, std::initializer_list<int> distances) {
    std::set<int> offsets;
    for (const int distance : distances) {
        for (const cctz::time_zone& zone : zones) {
            const auto found =
                zone.lookup(std::chrono::sys_seconds{day + std::chrono::days{distance}});
            if (found.abbr == abbreviation) offsets.insert(found.offset);
        }
    }
    return offsets;
}

}  // namespace

cctz::time_zone load_time_zone(const std::string& name) {
    TimeScanner scanner{name};
    std::chrono::seconds utc_offset{};
    if (scanner.read_utc_offset(utc_offset) && scanner.is_at_end())
        return cctz::fixed_time_zone(utc_offset);

    // cctz also takes paths and "localtime", which would tie results to the machine.
    const bool is_name = !name.empty() && name.front() != '/' && name != "localtime" &&
                         name.find_first_of(".:") == std::string::npos;
    cctz::time_zone zone;
    if (is_name && cctz::load_time_zone(name, &zone)) return zone;
    throw std::invalid_argument{fmt::format(
        R"(unknown time zone "{}"; use an IANA name such as "Europe/Berlin", or "UTC")", name)};
}

TimeZone::TimeZone(const std::string& name) {
    if (name == "UTC") return;
    zone_ = std::make_shared<const cctz::time_zone>(load_time_zone(name));
    days_.resize(cached_day_count);
}

Instant TimeZone::convert_uncached(Instant clock) {
    using std::chrono::floor;
    using std::chrono::seconds;
    const auto get_offset_at = [&](std::chrono::sys_seconds local_time, bool& is_unique) {
        const auto found =
            zone_->lookup(cctz::civil_second{} + local_time.time_since_epoch().count());
        is_unique = is_unique && found.kind == cctz::time_zone::civil_lookup::UNIQUE;
        return local_time - found.pre;
    };

    const auto midnight = floor<std::chrono::days>(clock);
    bool is_constant = true;
    const seconds midnight_offset = get_offset_at(midnight, is_constant);
    if (get_offset_at(midnight + seconds{86'399}, is_constant) == midnight_offset && is_constant) {
        const auto number = static_cast<std::int32_t>(midnight.time_since_epoch().count());
        days_[static_cast<std::size_t>(number) % cached_day_count] = {
            number, static_cast<std::int32_t>(midnight_offset.count())};
        return clock - midnight_offset;
    }
    const auto local_time = floor<seconds>(clock);
    const auto found = zone_->lookup(cctz::civil_second{} + local_time.time_since_epoch().count());
    if (found.kind != cctz::time_zone::civil_lookup::UNIQUE) ++ambiguous_count_;
    if (found.post > found.pre) repeat_length_ = found.post - found.pre;
    return clock - (local_time - found.pre);
}

std::optional<std::chrono::seconds> TimeZone::find_abbreviation_offset(
    std::string_view abbreviation, Instant clock) {
    if (abbreviation_offsets_.size() > cached_day_count) abbreviation_offsets_.clear();
    const auto day = std::chrono::floor<std::chrono::days>(clock);
    const auto [entry, is_new] =
        abbreviation_offsets_.try_emplace({day, std::string{abbreviation}});
    if (!is_new) return entry->second;
    std::set<int> offsets;
    // People also write the abbreviation of the other season.
    const auto distances = {0, -91, 91, -183, 183};
    for (const int distance : distances) {
        if (zone_ && offsets.empty())
            offsets = collect_offsets({zone_.get(), 1}, abbreviation, day, {distance});
    }
    if (offsets.empty()) {
        static const std::vector<cctz::time_zone> all_zones = load_all_zones();
        offsets = collect_offsets(all_zones, abbreviation, day, distances);
    }
    if (offsets.size() == 1) entry->second = std::chrono::seconds{*offsets.begin()};
    return entry->second;
}

}  // namespace knockon::time
