#pragma once

#include <algorithm>
#include <knockon/batch.hpp>
#include <knockon/types.hpp>

namespace knockon {

/// A clock that advances only in working time. Outside the span of its intervals, or if it has
/// none, it advances like the wall clock.
class Calendar final {
public:
    /// Takes a batch of `types::calendar()`.
    void add(const Batch& batch) {
        const auto opens = batch.root().column<Time>("open");
        const auto closes = batch.root().column<Time>("close");
        for (std::size_t row = 0; row < opens.size(); ++row) add(opens[row], closes[row]);
    }

    /// Intervals must be added in ascending order.
    void add(Time open, Time close) {
        if (close < open || (!empty() && open < intervals_.back().close)) {
            throw std::invalid_argument{"a calendar's intervals overlap or are out of order"};
        }
        intervals_.push_back({open, close, empty() ? open : clock(intervals_.back().close)});
        while (first_of_day_.size() <= get_day_index(close))
            first_of_day_.push_back(intervals_.size() - 1);
    }

    bool empty() const { return intervals_.empty(); }

    /// Converts `time` to working time. Only differences between results are meaningful.
    Time clock(Time time) const {
        if (empty() || time <= intervals_.front().open) return time;
        if (time >= intervals_.back().close) {
            return intervals_.back().clock + (time - intervals_.back().open);
        }
        const Interval* interval = &intervals_[first_of_day_[get_day_index(time)]];
        while (interval->close < time) ++interval;
        return interval->clock + std::max(time - interval->open, Duration{0});
    }

    Duration between(Time start, Time end) const { return clock(end) - clock(start); }

    /// Returns the latest wall-clock time that `clock` maps to `working_time`.
    Time when(Time working_time) const {
        const auto after = std::ranges::upper_bound(intervals_, working_time, {}, &Interval::clock);
        if (after == intervals_.begin()) return working_time;
        return after[-1].open + (working_time - after[-1].clock);
    }

    template <class Archive>
    void state(Archive& archive) {
        archive(intervals_, first_of_day_);
    }

private:
    struct Interval {
        Time open;
        Time close;
        Time clock;

        template <class Archive>
        void state(Archive& archive) {
            archive(open, close, clock);
        }
    };

    std::size_t get_day_index(Time time) const {
        return (time - intervals_.front().open) / std::chrono::days{1};
    }

    std::vector<Interval> intervals_;
    std::vector<std::uint32_t> first_of_day_;  // First interval that ends on or after each day.
};

}  // namespace knockon
