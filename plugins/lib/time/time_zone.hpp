// Converts local times in an IANA zone to UTC.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "time/time_text.hpp"

namespace cctz {
class time_zone;
}

namespace knockon::time {

/// Throws as `TimeZone`'s constructor does.
cctz::time_zone load_time_zone(const std::string& name);

/// Caches UTC offsets by day, so each thread needs its own copy.
class TimeZone final {
public:
    /// Throws std::invalid_argument unless `name` is "UTC", an IANA name or an offset ("+01:00").
    explicit TimeZone(const std::string& name = "UTC");

    /// A local time that a transition skips or repeats uses the offset from before the transition.
    Instant to_utc(LiteralTime time) {
        if (time.has_offset || days_.empty()) return time.clock;
        const auto day = std::chrono::floor<std::chrono::days>(time.clock).time_since_epoch();
        const CachedDay& cached = days_[static_cast<std::size_t>(day.count()) % cached_day_count];
        if (cached.number != day.count()) return convert_uncached(time.clock);
        return time.clock - std::chrono::seconds{cached.utc_offset_seconds};
    }

    /// The number of converted local times that a transition skips or repeats.
    std::int64_t get_ambiguous_count() const { return ambiguous_count_; }

    /// The length of the repeated interval if `to_utc` has converted a time in one since the last
    /// call, and else zero.
    std::chrono::seconds take_repeat_length() { return std::exchange(repeat_length_, {}); }

    /// The UTC offset that `abbreviation` has near `clock` in this zone or, failing that, in every
    /// zone that uses it. Returns nullopt if no zone uses it, or if they disagree.
    std::optional<std::chrono::seconds> find_abbreviation_offset(std::string_view abbreviation,
                                                                 Instant clock);

private:
    struct CachedDay {
        std::int32_t number = INT32_MIN;
        std::int32_t utc_offset_seconds = 0;
    };
    static constexpr std::size_t cached_day_count = 4096;

    Instant convert_uncached(Instant clock);

    std::shared_ptr<const cctz::time_zone> zone_;
    std::vector<CachedDay> days_;
    std::int64_t ambiguous_count_ = 0;
    std::chrono::seconds repeat_length_{};
    std::map<std::pair<std::chrono::sys_days, std::string>, std::optional<std::chrono::seconds>>
        abbreviation_offsets_;
};

}  // namespace knockon::time
