#include <knockon/stage.hpp>

#include "event_log/known_times.hpp"
#include "event_monitor.hpp"
#include "provisional_cascades.hpp"
#include "storage/sorted_rows.hpp"
#include "storage/state_extension.hpp"

namespace knockon::alerts {
namespace {

struct KnownTimeOrder {
    explicit KnownTimeOrder(const Batch& outliers)
        : known{event_log::get_known_times(outliers.root())} {}
    std::tuple<Time> operator()(std::uint32_t row) const { return {known[row]}; }

    event_log::TimesWithDefault known;
};

class Alerter final {
public:
    struct Options : ProvisionalCascades::Options, EventMonitor::Options {
        void declare(OptionList& list) {
            list.add("activity_threshold", activity_threshold,
                     "A provisional cascade closes when no outlier has joined it for this duration")
                .above(0);
            list.add("rule", rule, "Decides which outliers are related");
            list.add("growth", growth,
                     "Alert again when a cascade gains a node, or its outlier count grows by this "
                     "factor")
                .above(1);
            list.add("case_timeout", case_timeout,
                     "The maximum time without an event before a case is overdue")
                .above(0);
            list.add("end_activities", end_activities,
                     "Activities that end a case, so that it cannot become overdue");
            list.add("overdue_rate", overdue_rate,
                     "The maximum mean number of overdue alerts in 30 days")
                .at_least(0);
            list.add("silence_timeout", silence_timeout,
                     "The maximum time without any event. With auto: estimated from the gaps "
                     "between events, in working time")
                .above(0)
                .or_word("auto");
            statistics::BaselineOptions::declare(list);
        }
    };

    static void ports(Ports& ports) {
        ports.input("outliers", types::outliers(), "In order of their known time");
        ports
            .input("events", types::events(),
                   "The events in which to detect stalled activities, overdue cases and silence")
            .optional();
        ports
            .input("history", types::log(),
                   "An earlier log that initializes the baselines and working hours")
            .optional()
            .first();
        ports.output("alerts", get_alerts_type(), "In order of event time");
    }

    Alerter(const Options& options, Context context)
        : context_{context},
          cascades_{options, context.needs(), alerts_},
          monitor_{options, alerts_} {}

    void plan() {
        for (const KnockonNeed& need : context_.wanted().needs()) context_.need(need);
        for (const auto [index, input] : std::views::enumerate(context_.inputs())) {
            if (input.type->name != types::events().name()) continue;
            context_.want_column(event_log::late_until_column, Type::time, index);
        }
    }

    void process(const Batch& batch) {
        if (batch.is(types::log())) return monitor_.add_history(batch);
        if (!batch.is(types::events())) return add_outliers(batch);
        if (batch.size() == 0) return emit_idle_alert();
        monitor_.add_events(batch);
        report_suppressed_count();
    }

    void watermark(Watermark mark) {
        if (mark.now == Time::min()) return;
        now_ = mark.now;
        drain_backlog(now_);
        cascades_.advance_to(now_);
        emit_alerts_before(now_);
        context_.emit(mark);
    }

    void finish() {
        drain_backlog(Time::max());
        cascades_.finish(std::max(now_, monitor_.get_latest_time()));
        emit_alerts_before(Time::max());
    }

    void state(Archive& archive) {
        monitor_.replay_history();
        archive(alerts_, cascades_, monitor_, now_);
        if (storage::transfer_extension_marker(archive)) monitor_.transfer_extension(archive);
    }

private:
    /// A bounded input may deliver all outliers before any watermark, so they are sorted
    /// externally.
    void add_outliers(const Batch& batch) {
        if (context_.is_live()) return cascades_.add(batch);
        if (!backlog_) backlog_.emplace(context_, types::outliers(), context_.memory_budget() / 2);
        backlog_->add(batch);
    }

    /// Advances after each sorted batch, so that memory is freed as it is for an unbounded input.
    void drain_backlog(Time until) {
        if (!backlog_) return;
        while (const std::optional<Batch> batch = backlog_->read_next_batch()) {
            cascades_.add(*batch);
            const Time processed_until =
                std::min(KnownTimeOrder{*batch}.known[batch->size() - 1], until);
            cascades_.advance_to(processed_until);
            emit_alerts_before(processed_until);
        }
        backlog_.reset();
    }

    /// The watermark does not advance during a silence, so the alert does not wait for it.
    void emit_idle_alert() {
        const std::optional<Alert> alert = monitor_.check_idle_time();
        if (!alert) return;
        alert->write_to(out_);
        context_.emit(out_);
    }

    void report_suppressed_count() {
        context_.count("overdue cases without an alert of their own",
                       monitor_.take_suppressed_count());
    }

    /// Sorts first, because the interleaving of cascade and event alerts depends on the batch
    /// size.
    void emit_alerts_before(Time now) {
        std::ranges::stable_sort(alerts_, {}, [](const Alert& alert) {
            return std::pair{alert.time, !alert.is_about_cascade()};
        });
        const auto due_end = std::ranges::lower_bound(alerts_, now, {}, &Alert::time);
        std::ranges::for_each(alerts_.begin(), due_end,
                              [&](const Alert& alert) { alert.write_to(out_); });
        alerts_.erase(alerts_.begin(), due_end);
        context_.emit(out_);
    }

    Context context_;
    std::vector<Alert> alerts_;
    std::optional<storage::SortedRows<KnownTimeOrder>> backlog_;
    ProvisionalCascades cascades_;
    EventMonitor monitor_;
    Time now_ = Time::min();
    BatchBuilder out_{get_alerts_type()};
};

}  // namespace

Component make_alerter() {
    return stage<Alerter>(
        "alerter",
        "Alerts on growing cascades, stalled activities, overdue cases and a silent stream");
}

}  // namespace knockon::alerts
