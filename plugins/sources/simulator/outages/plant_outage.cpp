#include <fmt/format.h>

#include <knockon/log.hpp>
#include <knockon/stage.hpp>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "event_log/lifecycle.hpp"
#include "release_schedule.hpp"
#include "schemas/planted_disruptions.hpp"

namespace knockon::simulator {
namespace {

/// Reads the log three times: to select the windows, to schedule the releases, and to rewrite it.
class PlantOutage final {
public:
    struct Options : outages::OutageRequest {
        void declare(OptionList& list) {
            list.add("activity", activity, "The activity that stops; drawn from seed if absent");
            list.add("start", start, "The start of the outage; drawn from seed if absent");
            list.add("length", length, "The length of each outage, in calendar time").above(0);
            list.add("seed", seed, "The same seed and log give the same outages");
            list.add("count", count, "The number of outages").between(1, 10'000);
        }
    };

    static void ports(Ports& ports) {
        ports.input("log", types::log(), "The original log");
        ports.output("log", types::log(), "The log with the outages");
        ports.output("disruptions", schemas::get_planted_disruptions_type(),
                     "The outages, with their cost in calendar seconds");
    }

    PlantOutage(const Options& options, Context context) : context_{context}, request_{options} {
        if (options.start && options.count > 1) {
            throw std::invalid_argument{
                fmt::format(R"("count" is {}, but must be 1 if "start" is set)", options.count)};
        }
        context.observe_first(2);
        context.need_whole_input("plant the outage into a log file");
        context.require_column("time", Type::time);
    }

    void observe(const Batch& batch) {
        const Traces log{batch};
        for (const std::uint32_t trace : log.rows()) {
            select_completions(log, trace);
            if (is_first_pass_) {
                profile_trace(log, trace);
            } else {
                schedule_trace(log, trace);
            }
        }
    }

    void observed() {
        if (!std::exchange(is_first_pass_, false)) {
            for (Outage& outage : outages_) outage.schedule.sort_times();
            return;
        }
        for (auto& [activity, profile] : activity_profiles_) {
            profile_.activities.emplace(activity.text(), std::move(profile));
        }
        for (const outages::OutageWindow& window : select_windows(profile_, request_)) {
            outages_.push_back({window, Symbol{window.activity}, {window, profile_.event_counts}});
        }
        if (std::ssize(outages_) == request_.count) return;
        context_.warn(fmt::format(
            R"("count" is {}, but the number of eligible windows is {}: an activity must complete )"
            R"({} cases in a typical week; set "activity" and "start" to select another)",
            request_.count, outages_.size(), outages::min_weekly_case_count));
    }

    void process(const Batch& batch) {
        const Traces log{batch};
        shifts_.assign(log.events.size(), Duration{});
        for (const std::uint32_t trace : log.rows()) compute_shifts(log, trace);
        emit_shifted_batch(batch);
    }

    void finish() {
        BatchBuilder truth{schemas::get_planted_disruptions_type()};
        for (const Outage& outage : outages_) {
            const auto row = truth.root().add_row();
            row.set("id", row.index() + 1)
                .set("kind", "outage")
                .set("activity", outage.activity)
                .set("start", outage.window.start)
                .set("end", outage.window.end)
                .set("excess", outage.excess);
            if (outage.excess == Seconds{}) {
                context_.warn(fmt::format(R"("{}" has no completion in the window of outage {})",
                                          outage.window.activity, row.index() + 1));
                continue;
            }
            const auto effect = truth.table("effects").add_row();
            effect.set("activity", outage.activity).set("excess", outage.excess);
        }
        if (truth.size() > 0) context_.emit(truth, 1);
    }

private:
    struct Outage {
        outages::OutageWindow window;
        Symbol activity;
        outages::ReleaseSchedule schedule;
        Seconds excess{};
    };

    void select_completions(const Traces& log, std::uint32_t trace) {
        completions_.clear();
        lifecycles_.select_completions(log, trace, completions_);
        std::erase_if(completions_, [&log](std::uint32_t row) {
            return !log.times.has(row) || !log.activities[row];
        });
    }

    bool is_affected(const Traces& log, std::uint32_t row, const Outage& outage) const {
        return log.activities[row] == outage.activity &&
               std::ranges::binary_search(completions_, row);
    }

    void profile_trace(const Traces& log, std::uint32_t trace) {
        const auto get_day = [&log](std::uint32_t row) {
            return std::chrono::floor<std::chrono::days>(log.times[row]);
        };
        for (const std::uint32_t row : log.events_of(trace)) {
            if (log.times.has(row)) ++profile_.event_counts[get_day(row)];
        }
        std::unordered_map<Symbol, Time> counted_times;
        for (const std::uint32_t row : completions_) {
            outages::ActivityProfile& activity = activity_profiles_[log.activities[row]];
            ++activity.completion_count;
            if (row == completions_.front()) ++activity.initial_count;
            const auto [entry, is_new] = counted_times.emplace(log.activities[row], log.times[row]);
            if (!is_new && log.times[row] - entry->second < std::chrono::weeks{1}) continue;
            entry->second = log.times[row];
            ++activity.case_counts[get_day(row)];
        }
    }

    void schedule_trace(const Traces& log, std::uint32_t trace) {
        for (const std::uint32_t row : log.events_of(trace)) {
            if (!log.times.has(row)) continue;
            for (Outage& outage : outages_) {
                outage.schedule.add_event(log.times[row], is_affected(log, row, outage));
            }
        }
    }

    void compute_shifts(const Traces& log, std::uint32_t trace) {
        select_completions(log, trace);
        Duration shift{};
        for (const std::uint32_t row : log.events_of(trace)) {
            for (Outage& outage : outages_) {
                const Time time = log.times[row] + shift;
                if (!outage.schedule.contains_time(time) || !is_affected(log, row, outage))
                    continue;
                const Duration delay = outage.schedule.compute_release_time(time) - time;
                outage.excess += delay;
                shift += delay;
            }
            shifts_[row] = shift;
        }
    }

    /// Borrows every column of `batch` except the events' `time` and `start_time`.
    void emit_shifted_batch(const Batch& batch) const {
        const std::size_t events_index = table_index(batch.type(), "events");
        auto tables =
            std::ranges::to<std::vector>(std::span{batch.abi().tables, batch.abi().table_count});
        auto columns = std::ranges::to<std::vector>(batch.table(events_index).columns());
        std::vector<std::vector<Time>> shifted_columns;
        for (KnockonColumn& column : columns) {
            const AnyColumn view{column};
            const Values<Time> times = view.as<Time>();
            if (!times || (view.name() != "time" && view.name() != "start_time")) continue;
            std::vector<Time>& shifted = shifted_columns.emplace_back(shifts_.size());
            for (const auto& [row, shift] : std::views::enumerate(shifts_)) {
                if (times.has(row)) shifted[row] = times[row] + shift;
            }
            column.values = shifted.data();
        }
        tables[events_index].columns = columns.data();
        KnockonBatch output = batch.abi();
        output.tables = tables.data();
        context_.emit(Batch{output});
    }

    Context context_;
    outages::OutageRequest request_;
    event_log::LifecycleClassifier lifecycles_;
    std::unordered_map<Symbol, outages::ActivityProfile> activity_profiles_;
    outages::LogProfile profile_;
    bool is_first_pass_ = true;
    std::vector<Outage> outages_;
    /// The rows of the current trace that complete an activity, ascending.
    std::vector<std::uint32_t> completions_;
    /// By event row of the current batch.
    std::vector<Duration> shifts_;
};

}  // namespace

Component make_plant_outage() {
    return stage<PlantOutage>("plant_outage",
                              "Postpones an activity's completions in a time window of a log");
}

}  // namespace knockon::simulator
