#include <fmt/format.h>

#include <knockon/log.hpp>
#include <knockon/stage.hpp>
#include <map>

#include "filter_stage.hpp"
#include "time/time_text.hpp"
#include "value_condition.hpp"

namespace knockon::filters {
namespace {

class CaseFilter final {
public:
    enum class Timing : std::uint8_t { starts, ends, contained, overlaps };
    using ValuesByColumn = std::map<std::string, std::vector<std::string>>;

    struct Options {
        std::optional<Time> from;
        std::optional<Time> to;
        Timing timing = Timing::starts;
        ValuesByColumn with;
        ValuesByColumn without;
        bool allow_unmatched = false;

        void declare(OptionList& list) {
            list.add("from", from,
                     "The first instant of the time range; a date is its midnight UTC");
            list.add("to", to, "The first instant after the time range");
            list.add("timing", timing, {"starts", "ends", "contained", "overlaps"},
                     "The required relation of a case to the time range");
            list.add(
                "with", with,
                "Keeps a case if, for every column named here, it or one of its events has a "
                "listed value: { activity = [\"Pay\"], \"case:Region\" = [\"North\", \"East\"] }");
            list.add("without", without,
                     "Removes a case if it or one of its events has any value listed here");
            list.add("allow_unmatched", allow_unmatched,
                     "Continue if a listed value, or the time range, matches no case");
        }
    };

    static void ports(Ports& ports) {
        ports.input("log", types::log(), "The log to filter");
        ports.output("kept", types::log(), "The complete cases that meet every condition");
    }

    CaseFilter(const Options& options, Context context)
        : context_{context},
          from_{options.from.value_or(Time::min())},
          to_{options.to.value_or(Time::max())},
          timing_{options.timing},
          has_range_{options.from || options.to},
          allows_unmatched_{options.allow_unmatched} {
        if (from_ >= to_) {
            throw OptionError{"to", fmt::format("must be later than \"from\", which is {}",
                                                time::format_iso_time(from_))};
        }
        if (has_range_) context.require_column("time", Type::time);
        add_conditions(options.with, true);
        add_conditions(options.without, false);
    }

    void plan() const { plan_filter(context_); }

    void process(const Batch& batch) {
        const Traces log{batch};
        std::vector<bool> is_selected(log.size(), true);
        for (ValueCondition& condition : conditions_) condition.apply_to(log, is_selected);

        std::vector<std::uint32_t> selected;
        LogSize removed;
        for (const std::uint32_t trace : log.rows()) {
            const bool matches_range = !has_range_ || is_in_range(log, trace);
            has_range_match_ |= matches_range;
            if (matches_range && is_selected[trace]) {
                selected.push_back(trace);
                continue;
            }
            ++removed.case_count;
            removed.event_count += std::ssize(log.events_of(trace));
        }
        count_removals(context_, removed);
        input_.case_count += std::ssize(log.traces);
        input_.event_count += std::ssize(log.events);
        retained_.case_count += std::ssize(selected);
        retained_.event_count += std::ssize(log.events) - removed.event_count;

        if (selected.size() == log.size()) return context_.emit(batch);
        BatchBuilder out{types::log()};
        out.append_headers(batch);
        out.append(batch, selected, TextIs::borrowed);
        context_.emit(out);
    }

    void finish() const {
        for (const ValueCondition& condition : conditions_) {
            for (const std::string& message : condition.describe_unmatched_values()) {
                report_unmatched(condition.get_option_name(), message, condition.format_examples());
            }
        }
        if (has_range_ && !has_range_match_) {
            report_unmatched(from_ != Time::min() ? "from" : "to", "no case is in the time range");
        }
        print_removals(context_, input_, retained_);
    }

private:
    void report_unmatched(const char* option, const std::string& message,
                          std::string_view examples = "") const {
        if (allows_unmatched_) return context_.note(message);
        throw OptionError{option, fmt::format("{}{}; correct the option, or add {}", message,
                                              examples, context_.flag("allow_unmatched", "true"))};
    }

    void add_conditions(const ValuesByColumn& values_by_column, bool should_match) {
        for (const auto& [column, values] : values_by_column) {
            context_.require_column(column, Type::any);
            conditions_.emplace_back(column, values, should_match);
        }
    }

    bool is_in_range(const Traces& log, std::size_t trace) const {
        const RowRange events = log.events_of(trace);
        if (events.empty()) return false;
        const Time end = log.times[events.last - 1];
        Time start = log.times[events.first];
        for (const auto event : events) {
            start = std::min(start, log.start_times.get(event).value_or(start));
        }
        switch (timing_) {
            case Timing::starts: return from_ <= start && start < to_;
            case Timing::ends: return from_ <= end && end < to_;
            case Timing::contained: return from_ <= start && end < to_;
            default: return from_ <= end && start < to_;
        }
    }

    Context context_;
    Time from_;
    Time to_;
    Timing timing_;
    bool has_range_;
    bool allows_unmatched_;
    std::vector<ValueCondition> conditions_;
    bool has_range_match_ = false;
    LogSize input_;
    LogSize retained_;
};

}  // namespace

Component make_case_filter() {
    return stage<CaseFilter>("case_filter",
                             "Selects complete cases by time range and attribute values");
}

}  // namespace knockon::filters
