// A calendar together with the length of its working day and week.
#pragma once

#include <knockon/calendar.hpp>
#include <string>
#include <vector>

#include "text/number_text.hpp"

namespace knockon::time {

class WorkingTime final {
public:
    /// Adds a batch of `types::calendar()`. Without one, all time is working time.
    void add(const Batch& batch);

    const Calendar& get_calendar() const { return calendar_; }

    /// Returns the working time from a fixed origin to `time`.
    Duration to_working_time(Time time) const { return calendar_.clock(time).time_since_epoch(); }

    Duration get_day_length() const { return compute_median_working_time(std::chrono::days{1}); }
    Duration get_week_length() const { return compute_median_working_time(std::chrono::weeks{1}); }

    /// "3.5 working hours", "12 working days"; without a calendar, "3.5 hours".
    std::string format_duration(Seconds length) const;
    /// "410 working days (370 to 450)".
    std::string format_estimate(Seconds length, Seconds margin) const;

    template <class Archive>
    void state(Archive& archive) {
        archive(calendar_, interval_starts_);
    }

private:
    text::DurationUnit select_unit(Seconds length) const;
    Duration compute_median_working_time(Duration period) const;

    Calendar calendar_;
    std::vector<Time> interval_starts_;
};

}  // namespace knockon::time
