// The period that a log covers, without placeholder dates and mistyped years.
#pragma once

#include <algorithm>
#include <knockon/values.hpp>
#include <map>
#include <numeric>

namespace knockon::event_log {

struct TimeSpan {
    Time first = Time::max();
    Time last = Time::min();

    bool contains(Time time) const { return first <= time && time <= last; }
};

class TimeSpanFinder final {
public:
    void add(Time time) {
        const std::int64_t key = time.time_since_epoch().count() >> period_bits;
        if (period_ == nullptr || key != key_) period_ = &periods_[key_ = key];
        ++period_->count;
        period_->span = {std::min(period_->span.first, time), std::max(period_->span.last, time)};
    }

    /// The times around the busiest period, up to a gap of over three years, or a gap that is
    /// longer than a year and than the span so far, and has at most 1% of the times beyond it.
    TimeSpan find_span() const {
        if (periods_.empty()) return {};
        const auto busiest = std::ranges::max_element(
            periods_, {}, [](const auto& entry) { return entry.second.count; });
        const auto last = find_edge(busiest, periods_.end(), busiest->first);
        const auto first =
            find_edge(std::reverse_iterator{std::next(busiest)}, periods_.rend(), last->first);
        return {first->second.span.first, last->second.span.last};
    }

private:
    /// 2^43 microseconds are 102 days.
    static constexpr int period_bits = 43;

    template <class Iterator>
    Iterator find_edge(Iterator edge, const Iterator& end, std::int64_t opposite_key) const {
        constexpr std::int64_t year_key_distance = 4;
        constexpr std::int64_t max_key_distance = 12;
        const auto count_times = [](const auto& first, const auto& last) {
            return std::accumulate(first, last, std::int64_t{}, [](auto sum, const auto& entry) {
                return sum + entry.second.count;
            });
        };
        for (auto next = std::next(edge); next != end; edge = next++) {
            const std::int64_t gap = std::abs(next->first - edge->first);
            if (gap > max_key_distance) break;
            if (gap > std::max(year_key_distance, std::abs(edge->first - opposite_key)) &&
                100 * count_times(next, end) <= count_times(periods_.begin(), periods_.end()))
                break;
        }
        return edge;
    }

    struct Period {
        std::int64_t count = 0;
        TimeSpan span;
    };

    std::map<std::int64_t, Period> periods_;
    std::int64_t key_ = 0;
    Period* period_ = nullptr;
};

}  // namespace knockon::event_log
