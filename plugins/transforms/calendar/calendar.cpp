#include <fmt/format.h>

#include <knockon/log.hpp>
#include <knockon/stage.hpp>

#include "event_log/declared_zone.hpp"
#include "inference.hpp"
#include "single_activity_days.hpp"
#include "text/number_text.hpp"
#include "time/time_zone.hpp"

namespace knockon::calendar {
namespace {

cctz::civil_day to_civil_day(Time time) {
    return cctz::civil_day{} +
           std::chrono::floor<std::chrono::days>(time).time_since_epoch().count();
}

std::string format_holidays(const std::set<cctz::civil_day>& holidays) {
    constexpr std::size_t max_listed_dates = 12;
    std::vector<std::string> dates;
    for (const cctz::civil_day day : holidays) {
        if (dates.size() == max_listed_dates) break;
        dates.push_back(fmt::format("{}-{:02}-{:02}", day.year(), day.month(), day.day()));
    }
    return fmt::format("{} ({}{})", text::format_count(std::ssize(holidays), "holiday"),
                       fmt::join(dates, ", "), holidays.size() > max_listed_dates ? ", ..." : "");
}

class CalendarStage final {
public:
    struct Options {
        std::optional<std::string> hours;
        std::optional<std::string> timezone;
        std::optional<std::vector<Time>> holidays;

        void declare(OptionList& list) {
            list.add("hours", hours,
                     R"(Such as "Mon-Fri 09:00-17:00, Sat 09:00-13:00"; "Mon-Sun" for all time)")
                .or_word("auto");
            list.add("timezone", timezone,
                     "The IANA time zone of `hours`. With auto: if `hours` is auto, the reader's "
                     "or an inferred one; else UTC")
                .or_word("auto");
            list.add("holidays", holidays,
                     "Non-working dates, such as [2024-12-25]. With auto: inferred if `hours` is "
                     "auto, else none")
                .or_word("auto");
        }
    };

    static void ports(Ports& ports) {
        ports.input("log", types::log(),
                    "The events from whose timestamps the working time is inferred");
        ports.output("calendar", types::calendar(),
                     "The working intervals over the log's time range");
    }

    CalendarStage(const Options& options, Context context) : context_{context} {
        context.need_whole_input("remove the calendar stage, so that all time is working time");
        if (options.hours) hours_ = parse_hours(*options.hours);
        if (options.timezone) zone_ = time::load_time_zone(*options.timezone);
        if (!options.holidays) return;
        holidays_.emplace();
        for (const Time day : *options.holidays) holidays_->insert(to_civil_day(day));
    }

    void process(const Batch& batch) {
        const Traces log{batch};
        for (const Values<Time>& times : {log.times, log.start_times}) {
            if (!times) continue;
            for (const std::uint32_t row : log.events.rows()) {
                if (!times.has(row)) continue;
                counts_.add(times[row]);
                activity_hours_.add(log.activities[row].id(), times[row]);
            }
        }
        for (const std::uint32_t trace : log.rows()) {
            const RowRange events = log.events_of(trace);
            if (!events.empty() && log.times.has(events.first))
                arrival_counts_.add(log.times[events.first]);
        }
        if (const auto name = event_log::find_declared_zone(batch))
            declared_zone_ = time::load_time_zone(*name);
    }

    void finish() {
        counts_.remove_outlying_days();
        const Schedule schedule = resolve_schedule();
        if (counts_.get_days().empty() || (schedule.hours.all() && schedule.holidays.empty())) {
            context_.note(hours_ ? "all time is working time"
                                 : "no working hours show in the log, so all time counts");
            return;
        }
        report_schedule(schedule);

        // A margin of over a week on each side contains a working interval for any zone and hours.
        const cctz::civil_day first = to_civil_day(counts_.get_days().begin()->first) - 8;
        const cctz::civil_day last = to_civil_day(counts_.get_days().rbegin()->first) + 8;
        const Symbol zone_name{schedule.zone.name()};
        BatchBuilder out{types::calendar()};
        for (const auto& [start, end] : list_working_intervals(schedule, first, last)) {
            out.root()
                .add_row()
                .set("open", Time{start})
                .set("close", Time{end})
                .set("timezone", zone_name);
            context_.emit_if_full(out);
        }
        if (out.size() > 0) context_.emit(out);
    }

private:
    Schedule resolve_schedule() const {
        Schedule schedule;
        schedule.zone = zone_            ? *zone_
                        : hours_         ? cctz::utc_time_zone()
                        : declared_zone_ ? *declared_zone_
                                         : infer_zone(counts_);
        schedule.hours = hours_ ? *hours_ : infer_hours(counts_, schedule.zone);
        if (!hours_) close_single_activity_days(activity_hours_, counts_, schedule);
        if (holidays_) {
            schedule.holidays = *holidays_;
        } else if (!hours_) {
            schedule.holidays = infer_holidays(counts_, arrival_counts_, schedule);
        }
        return schedule;
    }

    void report_schedule(const Schedule& schedule) const {
        const std::string hours = format_hours(schedule.hours);
        std::string text = fmt::format("working time is {}, {}", hours, schedule.zone.name());
        if (!schedule.holidays.empty()) text += ", less " + format_holidays(schedule.holidays);
        if (!hours_) {
            text += fmt::format("; inferred from the events, change it with {} {}",
                                context_.flag("hours", hours),
                                context_.flag("timezone", schedule.zone.name()));
        }
        context_.note(text);
    }

    Context context_;
    std::optional<WeeklyHours> hours_;
    std::optional<cctz::time_zone> zone_;
    std::optional<std::set<cctz::civil_day>> holidays_;
    std::optional<cctz::time_zone> declared_zone_;
    EventCounts counts_;
    EventCounts arrival_counts_;
    ActivityHours activity_hours_;
};

}  // namespace

Component make_calendar() {
    return stage<CalendarStage>("calendar", "Working hours and holidays, given or inferred");
}

}  // namespace knockon::calendar
