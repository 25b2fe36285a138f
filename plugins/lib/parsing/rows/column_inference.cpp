#include "parsing/rows/column_inference.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <knockon/context.hpp>

#include "event_log/log_columns.hpp"
#include "event_log/xes_format.hpp"
#include "parsing/rows/column_words.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::parsing {
namespace {

using ColumnList = std::vector<std::size_t>;

ColumnList get_case_columns(const ColumnSelection& selection) {
    ColumnList columns;
    for (const Role role : case_roles) {
        if (selection[role]) columns.push_back(*selection[role]);
    }
    return columns;
}

std::string_view get_standard_name(Role role) {
    if (role == Role::activity) return event_log::xes::name_key;
    return role == Role::time ? event_log::xes::time_key : event_log::xes::start_key;
}

class ColumnInference final {
public:
    ColumnInference(InferredColumns& result, std::span<const std::string> names,
                    const ColumnSample& sample, const ReaderOptions& options)
        : result_{result},
          selection_{result.selection},
          names_{names},
          sample_{sample},
          options_{options},
          statistics_{sample, get_case_columns(result.selection), options} {}

    void infer() {
        if (options_.activity.empty() && is_replaceable(Role::activity)) select_activity();
        if (options_.timestamp == no_timestamp) return;
        if (!selection_[Role::activity]) return select_milestones();
        if (options_.timestamp.empty()) {
            if (is_replaceable(Role::time)) replace_case_level_time();
            if (!selection_[Role::time]) select_end_time();
            if (!selection_[Role::time]) selection_[Role::time] = selection_[Role::start];
            if (!selection_[Role::time]) return check_file_order();
        }
        if (selection_[Role::start] == selection_[Role::time]) selection_[Role::start].reset();
        if (is_replaceable(Role::start) && options_.start_timestamp.empty())
            drop_case_level_start();
        pair_date_and_clock(Role::time, Role::date);
        pair_date_and_clock(Role::start, Role::start_date);
        select_shared_date();
        reject_meridiem_column();
        const auto date = selection_[Role::date] ? selection_[Role::date] : selection_[Role::time];
        check_year_position(*date);
        if (selection_[Role::start_date]) check_year_position(*selection_[Role::start_date]);
    }

private:
    /// Returns false if the sample is final.
    bool request_larger_sample() { return result_.needs_larger_sample = sample_.can_grow; }

    /// An XES key states the role of its column, whatever the values.
    bool is_replaceable(Role role) const {
        if (!selection_[role]) return false;
        return names_[*selection_[role]] != get_standard_name(role);
    }
    bool is_unassigned(std::size_t column) const {
        return !std::ranges::contains(selection_.values, column);
    }
    bool has_hint(std::size_t column, NameHint hint) const {
        return has_name_hint(names_[column], hint);
    }
    bool is_date(std::size_t column) {
        return statistics_.get_content(column) == ColumnContent::date;
    }
    bool is_timestamp(std::size_t column) {
        return is_date(column) || statistics_.get_content(column) == ColumnContent::date_time;
    }
    bool is_clock(std::size_t column) {
        const ColumnContent content = statistics_.get_content(column);
        return content == ColumnContent::clock ||
               (content == ColumnContent::digit_clock && has_hint(column, NameHint::clock));
    }
    bool is_actual_time(std::size_t column) const {
        return !has_hint(column, NameHint::deadline) && !has_hint(column, NameHint::plan) &&
               !has_hint(column, NameHint::duration);
    }

    /// The unassigned columns of event attributes that satisfy `predicate`.
    template <class Predicate>
    ColumnList find_columns(Predicate predicate) {
        ColumnList columns;
        for (std::size_t column = 0; column < names_.size(); ++column) {
            const std::string& name = names_[column];
            if (name.empty() || name.starts_with(event_log::case_prefix) ||
                name.starts_with(disco_case_prefix)) {
                continue;
            }
            if (is_unassigned(column) && predicate(column)) columns.push_back(column);
        }
        return columns;
    }

    /// The unassigned columns with a default name of `role`, in priority order.
    ColumnList find_named_columns(Role role) {
        const auto get_priority = [&](std::size_t column) {
            return find_default_name(role, names_[column]);
        };
        ColumnList columns =
            find_columns([&](std::size_t column) { return get_priority(column).has_value(); });
        std::ranges::stable_sort(columns, {}, get_priority);
        return columns;
    }

    void report_error(Role role, std::string message) {
        if (!result_.error) result_.error = ValidationError{role, std::move(message)};
    }

    void ask_for_timestamp(const ColumnList& columns) {
        std::vector<std::string> names;
        for (const std::size_t column : columns) names.push_back(names_[column]);
        report_error(Role::time,
                     fmt::format("each of the columns {} could be the timestamp, as in {}; choose "
                                 "with --timestamp NAME",
                                 quote_names(names),
                                 quote_value(statistics_.get_first_value(columns.front()))));
    }

    void select_activity() {
        constexpr std::size_t min_rows_to_reject = 20;
        const std::size_t current = *selection_[Role::activity];
        if (!statistics_.holds_identifiers(current)) return;
        for (const std::size_t column : find_named_columns(Role::activity)) {
            if (statistics_.holds_identifiers(column) || sample_.values[column][0].empty())
                continue;
            selection_[Role::activity] = column;
            return;
        }
        if (boost::iends_with(names_[current], "id") && statistics_.has_repeated_case() &&
            sample_.values[current].size() >= min_rows_to_reject &&
            statistics_.has_distinct_values(current)) {
            report_error(
                Role::activity,
                fmt::format("the column {} has a different value in every row, so it is no "
                            "activity; the columns are {}; choose with --activity NAME",
                            quote_value(names_[current]), quote_names(names_)));
        }
    }

    void select_milestones() {
        if (!options_.activity.empty() || !options_.timestamp.empty() ||
            !options_.start_timestamp.empty() || statistics_.has_repeated_case()) {
            return;
        }
        const ColumnSelection named = selection_;
        selection_[Role::time] = selection_[Role::start] = std::nullopt;
        const ColumnList columns = find_columns([&](std::size_t column) {
            return !has_hint(column, NameHint::deadline) && is_timestamp(column);
        });
        const auto is_named = [&](std::size_t column) {
            return column == named[Role::time] || column == named[Role::start];
        };
        if (columns.size() < 2 || std::ranges::all_of(columns, is_named)) {
            selection_ = named;
            return;
        }
        request_larger_sample();
        result_.milestones = columns;
        for (const std::size_t column : columns) check_year_position(column);
    }

    /// The unassigned column with the time of day that belongs to `date`.
    std::optional<std::size_t> find_clock_column(std::size_t date) {
        if (!is_date(date)) return std::nullopt;
        const std::string name = boost::ireplace_last_copy(names_[date], "date", "time");
        ColumnList clocks = find_columns([&](std::size_t column) {
            return !has_hint(column, NameHint::duration) &&
                   (column == date + 1 || has_hint(column, NameHint::clock)) && is_clock(column);
        });
        for (const std::size_t column : clocks) {
            if (are_names_equivalent(names_[column], name)) return column;
        }
        std::erase_if(clocks, [&](std::size_t column) {
            const bool follows_other_date = column > 0 && column != date + 1 && is_date(column - 1);
            return follows_other_date || find_date_column(column, selection_, names_);
        });
        if (std::ranges::contains(clocks, date + 1)) return date + 1;
        return clocks.size() == 1 ? std::optional{clocks.front()} : std::nullopt;
    }

    /// The variation of a time whose date and time of day may be in two columns.
    CaseVariation compute_time_variation(std::size_t column) {
        const CaseVariation variation = statistics_.compute_variation(column);
        if (variation.varies()) return variation;
        auto partner = find_date_column(column, selection_, names_);
        if (!partner) partner = find_clock_column(column);
        if (partner) return statistics_.compute_variation(*partner);
        return is_clock(column) ? CaseVariation{} : variation;
    }

    /// A time that is constant within each case, such as the end of a contract, is no event time.
    void replace_case_level_time() {
        const std::size_t current = *selection_[Role::time];
        const CaseVariation variation = compute_time_variation(current);
        ColumnList others = find_named_columns(Role::time);
        if (variation.varies() && others.empty()) return;
        std::erase_if(others, [&](std::size_t column) {
            return (!is_timestamp(column) && !is_clock(column)) ||
                   compute_time_variation(column).is_constant();
        });
        const bool is_empty = statistics_.get_content(current) == ColumnContent::empty;
        if (!others.empty()) {
            if (!variation.varies() && request_larger_sample()) return;
            if (variation.is_constant() || is_empty) {
                selection_[Role::time] = others.front();
            } else if (is_date(current) && !find_clock_column(current) &&
                       !is_date(others.front())) {
                ask_for_timestamp({current, others.front()});
            }
            return;
        }
        if (is_empty || (variation.is_constant() && variation.pair_count < 2)) return;
        const auto start = selection_[Role::start];
        others = find_columns([&](std::size_t column) {
            return is_actual_time(column) && is_timestamp(column) &&
                   !compute_time_variation(column).is_constant();
        });
        const bool start_varies = start && compute_time_variation(*start).varies();
        const bool start_may_vary = start && variation.pair_count == 0 && is_date(current);
        if ((others.empty() && !start_varies && !start_may_vary) || request_larger_sample()) return;
        if (!variation.is_constant()) return;
        if (start_varies) {
            selection_[Role::time].reset();
        } else if (others.size() == 1) {
            selection_[Role::time] = others.front();
        } else {
            ask_for_timestamp(others);
        }
    }

    void drop_case_level_start() {
        const std::size_t start = *selection_[Role::start];
        const CaseVariation variation = compute_time_variation(start);
        // Parallel activities of a few cases may well start together.
        const std::size_t min_pair_count = is_date(start) ? 2 : 10;
        if (variation.is_constant() && variation.pair_count >= min_pair_count &&
            compute_time_variation(*selection_[Role::time]).varies() && !request_larger_sample()) {
            selection_[Role::start].reset();
        }
    }

    bool could_be_end(std::size_t column, std::size_t start) {
        if (!is_actual_time(column)) return false;
        const bool has_end_name = has_hint(column, NameHint::end);
        if (has_end_name && statistics_.get_content(column) == ColumnContent::empty)
            request_larger_sample();
        if (is_clock(column)) {
            return (is_clock(start) || has_end_name) &&
                   !find_date_column(column, selection_, names_);
        }
        if (!is_timestamp(column) || compute_time_variation(column).is_constant()) return false;
        if (!has_end_name && is_date(column) && !is_date(start)) return false;
        return statistics_.follows(column,
                                   find_date_column(start, selection_, names_).value_or(start));
    }

    /// Finds the end of each activity in a column that has no default name.
    void select_end_time() {
        const auto named_start = selection_[Role::start];
        if (!named_start) {
            const ColumnList starts = find_columns([&](std::size_t column) {
                return has_hint(column, NameHint::start) && is_actual_time(column) &&
                       (is_timestamp(column) || is_clock(column)) &&
                       !compute_time_variation(column).is_constant();
            });
            if (starts.size() != 1) return;
            selection_[Role::start] = starts.front();
        }
        const std::size_t start = *selection_[Role::start];
        const auto start_clock = find_clock_column(start);
        ColumnList ends = find_columns([&](std::size_t column) {
            return column != start_clock && could_be_end(column, start);
        });
        const auto lacks_end_name = [&](std::size_t end) { return !has_hint(end, NameHint::end); };
        if (!named_start || !std::ranges::all_of(ends, lacks_end_name))
            std::erase_if(ends, lacks_end_name);
        // An audit time or a deadline follows the start too, but overlaps the next activities.
        if (ends.size() == 1 && lacks_end_name(ends.front()) &&
            !statistics_.are_mostly_sequential(start, ends.front())) {
            return ask_for_timestamp({start, ends.front()});
        }
        if (ends.size() == 1) selection_[Role::time] = ends.front();
        if (ends.size() > 1) ask_for_timestamp(ends);
        if (ends.empty()) selection_[Role::start] = named_start;
    }

    /// Without a time column, file order is the event order, which other times may contradict.
    void check_file_order() {
        for (const std::size_t column :
             find_columns([&](std::size_t each) { return is_timestamp(each); })) {
            if (!statistics_.has_decreasing_times(column)) {
                request_larger_sample();
                continue;
            }
            result_.needs_larger_sample = false;
            return report_error(
                Role::time,
                fmt::format("no column has a recognized name for the timestamp, but {} contains "
                            "times that are not in file order; sort by them with --timestamp {}, "
                            "or keep the file's order with --timestamp {}",
                            quote_value(names_[column]), shell_word(names_[column]), no_timestamp));
        }
    }

    void pair_date_and_clock(Role clock_role, Role date_role) {
        if (!selection_[clock_role]) return;
        selection_[date_role] = find_date_column(*selection_[clock_role], selection_, names_);
        if (!selection_[date_role] && is_replaceable(clock_role)) {
            if (const auto clock = find_clock_column(*selection_[clock_role]))
                selection_[date_role] = std::exchange(selection_[clock_role], clock);
        }
        const std::size_t clock = *selection_[clock_role];
        result_.has_six_digit_clocks |=
            statistics_.get_content(clock) == ColumnContent::digit_clock &&
            statistics_.has_six_digit_clocks(clock);
    }

    /// A date that serves two times of day is that of the start, unless its name says otherwise.
    void select_shared_date() {
        const std::size_t time = *selection_[Role::time];
        if (selection_[Role::start_date]) return;
        if (!selection_[Role::date] && is_clock(time)) {
            const ColumnList dates = find_columns(
                [&](std::size_t column) { return is_actual_time(column) && is_date(column); });
            if (dates.size() == 1) selection_[Role::date] = dates.front();
            if (std::ranges::contains(dates, time - 1)) selection_[Role::date] = time - 1;
        }
        if (selection_[Role::date] && selection_[Role::start] &&
            is_clock(*selection_[Role::start]) &&
            !has_hint(*selection_[Role::date], NameHint::end)) {
            std::swap(selection_[Role::date], selection_[Role::start_date]);
        }
    }

    void reject_meridiem_column() {
        const std::size_t column = *selection_[Role::time] + 1;
        if (column >= names_.size() || !options_.timestamp_format.empty() ||
            !statistics_.holds_meridiems(column))
            return;
        const std::string_view time = statistics_.get_first_value(column - 1);
        const bool has_meridiem = boost::iends_with(time, "M");
        if (has_meridiem || statistics_.get_content(column - 1) == ColumnContent::date) return;
        report_error(Role::time,
                     fmt::format("the column {} holds the AM or PM of the times in {}; join the "
                                 "two columns or, for 24-hour times, give --timestamp-format",
                                 quote_value(names_[column]), quote_value(names_[column - 1])));
    }

    void check_year_position(std::size_t column) {
        if (!options_.timestamp_format.empty()) return;
        const std::strong_ordering fit = statistics_.compare_year_first_fit(column);
        if (std::is_lt(fit)) return;
        const std::string value{statistics_.get_first_value(column)};
        // The dates of a single day are no evidence, but only dashes are usual in both orders.
        const bool has_month_name = value[3] > '9' || value[3] < '0';
        if (std::is_eq(fit) && (request_larger_sample() || value[2] != '-' || has_month_name))
            return;
        std::string year_last = time::infer_time_pattern(
            std::string{value}.replace(0, value.find(value[2], 3), fmt::format("01{}02", value[2])),
            false);
        if (has_month_name) boost::replace_first(year_last, "%m", "%b");
        std::string year_first = year_last;
        year_first.replace(0, std::string_view{"%d-%m-%y"}.size(),
                           fmt::format("%y{}%d", year_last.substr(2, 4)));
        report_error(
            Role::time,
            fmt::format("{} and the other dates in the column {} fit both year first and "
                        "year last; add --timestamp-format '{}' or --timestamp-format '{}'",
                        quote_value(value), quote_value(names_[column]), year_first, year_last));
    }

    InferredColumns& result_;
    ColumnSelection& selection_;
    std::span<const std::string> names_;
    const ColumnSample& sample_;
    const ReaderOptions& options_;
    SampleStatistics statistics_;
};

}  // namespace

InferredColumns infer_columns(const ColumnSelection& selection, std::span<const std::string> names,
                              const ColumnSample& sample, const ReaderOptions& options) {
    InferredColumns result;
    result.selection = selection;
    ColumnSample no_rows;
    no_rows.values.resize(names.size());
    if (selection[Role::case_id])
        ColumnInference{result, names, sample.values.empty() ? no_rows : sample, options}.infer();
    // A selection without a case or an activity must not also be reported to lack a time.
    if (!result.selection[Role::time] && options.timestamp.empty())
        result.selection[Role::time] = result.selection[Role::start];
    return result;
}

}  // namespace knockon::parsing
