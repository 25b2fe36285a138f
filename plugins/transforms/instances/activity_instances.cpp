#include <knockon/stage.hpp>
#include <ranges>

#include "cascade/member_outlier.hpp"
#include "open_case_model.hpp"
#include "schemas/instances.hpp"
#include "trace_instances.hpp"

namespace knockon::instances {
namespace {

/// A column in which each row may lack its value.
template <class T>
struct OptionalColumn {
    void add(std::optional<T> value) {
        values.push_back(value.value_or(T{}));
        validity.push_back(value.has_value());
    }

    std::vector<T> values;
    std::vector<std::uint8_t> validity;
};

struct InstanceColumns {
    void lend_to(TableBuilder& table, bool has_starts, bool has_resources) const {
        table.borrow("activity", activities.data());
        table.borrow("from", predecessors.data());
        table.borrow("enabled", enabled.values.data(), enabled.validity.data());
        if (has_starts) table.borrow("start", starts.values.data(), starts.validity.data());
        table.borrow("end", ends.values.data(), ends.validity.data());
        if (has_resources) table.borrow("resource", resources.data());
    }

    std::vector<Symbol> activities;
    std::vector<Symbol> predecessors;
    OptionalColumn<Time> enabled;
    OptionalColumn<Time> starts;
    OptionalColumn<Time> ends;
    std::vector<Symbol> resources;
};

/// The first pass finds the log's span and its parallel branches, and the second where cases end.
class ActivityInstances final {
public:
    static void ports(Ports& ports) {
        ports.input("log", types::log(),
                    "Cases with completion times, and start times if it has any");
        ports.output("instances", schemas::get_instances_type(),
                     "Each execution of an activity, and each unfinished wait");
    }

    explicit ActivityInstances(Context context) : context_{context} {
        context.need_whole_input("use the segmenter, which works on a stream");
        context.observe_first(2);
    }

    void plan() {
        context_.require_column("time", Type::time);
        context_.want_column("resource", Type::symbol);
        context_.want_column(event_log::instance_column, Type::text);
    }

    void observe(const Batch& batch) {
        const Traces log{batch};
        extractor_ ? observe_case_ends(log) : observe_order(log);
    }

    void observed() {
        if (extractor_) return open_cases_->fit();
        const event_log::TimeSpan span = span_finder_.find_span();
        oracle_.fit();
        extractor_.emplace(oracle_, span);
        open_cases_.emplace(span.last);
    }

    void process(const Batch& batch) {
        const Traces log{batch};
        const auto resources = log.events.optional<Symbol>("resource");
        InstanceColumns columns;
        std::vector<std::uint32_t> counts;
        for (const std::uint32_t trace : log.rows()) {
            const std::size_t first = columns.activities.size();
            add_instances(log, trace, resources, columns);
            counts.push_back(columns.activities.size() - first);
        }

        BatchBuilder out{schemas::get_instances_type()};
        out.root().add_rows(log.size());
        out.root().borrow("case", log.cases.data());
        out.table("instances").add_rows_for_each(counts);
        if (!columns.activities.empty()) {
            columns.lend_to(out.table("instances"), log.start_times || log.lifecycles,
                            static_cast<bool>(resources));
        }
        context_.emit(out);
    }

    void finish() {
        context_.count("pairs of concurrent activities", oracle_.count_pairs());
        context_.count("waits unfinished at the end of the log", censored_count_);
        context_.count("events left out, dated years from all others", stray_count_);
    }

private:
    void observe_order(const Traces& log) {
        // The oracle sees a share of the cases that falls as the log grows.
        constexpr std::size_t full_sample_size = 20'000;
        for (const std::uint32_t row : log.events.rows()) span_finder_.add(log.times[row]);
        event_count_ += log.events.size();
        if (log.start_times) {
            for (const std::uint32_t row : log.events.rows()) {
                if (log.start_times.has(row)) span_finder_.add(log.start_times[row]);
            }
        }
        std::vector<std::uint32_t> rows;
        std::vector<Symbol> activities;
        for (const std::uint32_t trace : log.rows()) {
            ++trace_count_;
            if (trace_count_ % (trace_count_ / full_sample_size + 1) != 0) continue;
            rows.clear();
            lifecycles_.select_completions(log, trace, rows);
            activities.assign_range(rows | std::views::transform([&](std::uint32_t row) {
                                        return log.activities[row];
                                    }));
            oracle_.add_trace(activities);
        }
    }

    void observe_case_ends(const Traces& log) {
        constexpr std::size_t route_sample_size = 500'000;
        const std::size_t sample_stride = event_count_ / route_sample_size + 1;
        for (const std::uint32_t trace : log.rows()) {
            const std::span<const Instance> instances = extractor_->extract_instances(log, trace);
            const bool is_sampled =
                (cascade::hash_case_id(log.cases[trace]) >> 8) % sample_stride == 0;
            for (const Instance& instance : instances) {
                const Symbol activity = log.activities[instance.event_row];
                open_cases_->add_completion(activity, instance.end, &instance == &instances.back());
                if (!is_sampled || &instance == &instances.back()) continue;
                const Instance& next = *std::next(&instance);
                open_cases_->add_route({activity, log.activities[next.event_row]}, instance.end,
                                       next.end);
            }
        }
    }

    void add_instances(const Traces& log, std::uint32_t trace, Values<Symbol> resources,
                       InstanceColumns& columns) {
        const std::span<const Instance> instances = extractor_->extract_instances(log, trace);
        stray_count_ += extractor_->count_stray_events();
        const auto add_row = [&](Symbol activity, const Instance* predecessor,
                                 const Instance* instance, std::optional<Time> running_since = {}) {
            columns.activities.push_back(activity);
            columns.predecessors.push_back(predecessor ? log.activities[predecessor->event_row]
                                                       : Symbol{});
            columns.enabled.add(predecessor ? std::optional{predecessor->end} : std::nullopt);
            columns.starts.add(instance ? instance->start : running_since);
            columns.ends.add(instance ? std::optional{instance->end} : std::nullopt);
            columns.resources.push_back(instance ? resources[instance->event_row] : Symbol{});
        };
        for (const Instance& instance : instances) {
            const bool is_enabled = instance.predecessor != Instance::no_predecessor;
            add_row(log.activities[instance.event_row],
                    is_enabled ? &instances[instance.predecessor] : nullptr, &instance);
        }
        // A case whose later events are strays has not stalled.
        if (instances.empty() || extractor_->count_stray_events() > 0) return;
        const Instance& last = instances.back();
        for (const std::uint32_t row : log.events_of(trace)) {
            if (row < last.event_row || !log.start_times || !log.lifecycles ||
                !lifecycles_.is_running(log, row))
                continue;
            // The log names the activity that the case is at, so nothing is inferred.
            add_row(log.activities[row], &last, nullptr, log.times[row]);
            ++censored_count_;
            return;
        }
        const Symbol last_activity = log.activities[last.event_row];
        const auto awaited = open_cases_->find_awaited_activity(
            last_activity, last.end, cascade::hash_case_id(log.cases[trace]));
        const auto is_done = [&](Symbol activity) {
            return std::ranges::contains(instances, activity, [&](const Instance& each) {
                return log.activities[each.event_row];
            });
        };
        // A process that ends in parallel branches is complete in either order.
        if (!awaited || (oracle_.are_concurrent(last_activity, *awaited) && is_done(*awaited)))
            return;

        // A join cannot be what the case waits for while one of its branches is unfinished.
        const std::span<const Symbol> branches = oracle_.get_mandatory_partners(last_activity);
        const auto unfinished = std::ranges::find_if_not(branches, is_done);
        const bool awaits_branch =
            unfinished != branches.end() && last.predecessor != Instance::no_predecessor;
        add_row(awaits_branch ? *unfinished : *awaited,
                awaits_branch ? &instances[last.predecessor] : &last, nullptr);
        ++censored_count_;
    }

    Context context_;
    event_log::LifecycleClassifier lifecycles_;
    event_log::TimeSpanFinder span_finder_;
    ConcurrencyOracle oracle_;
    std::optional<InstanceExtractor> extractor_;
    std::optional<OpenCaseModel> open_cases_;
    std::size_t trace_count_ = 0;
    std::size_t event_count_ = 0;
    std::int64_t censored_count_ = 0;
    std::int64_t stray_count_ = 0;
};

}  // namespace

Component make_activity_instances() {
    return stage<ActivityInstances>(
        "activity_instances",
        "Gives each event its enabling time, and each open case its unfinished wait");
}

}  // namespace knockon::instances
