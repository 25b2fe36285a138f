#include "grouping/log_emitter.hpp"

#include <knockon/types.hpp>

namespace knockon::log_readers {

LogEmitter::LogEmitter(Context context, const parsing::EventPlan& plan,
                       const parsing::RowCounters& counters)
    : context_{context},
      plan_{plan},
      counters_{counters},
      batch_{types::log()},
      cases_{batch_.root()},
      events_{batch_.table("events")},
      attributes_{plan, counters.attribute_kinds, cases_, events_} {}

void LogEmitter::emit(const PartitionTraces& traces) {
    constexpr std::size_t max_cells = 1 << 20;
    const std::size_t batch_rows =
        std::min(context_.batch_rows(), max_cells / (1 + attributes_.size()));
    for (std::size_t first = 0, last = 0; first < traces.size(); first = last) {
        while (last < traces.size() && traces.get_events(first, last).size() < batch_rows) ++last;
        emit(traces, first, last);
    }
}

void LogEmitter::emit(const PartitionTraces& traces, std::size_t first, std::size_t last) {
    const std::size_t count = last - first;
    const std::span<Text> ids = cases_.column("case", Type::text).write<Text>(0, count);
    lengths_.resize(count);
    for (std::size_t row = 0; row < count; ++row) {
        ids[row] = traces.get_case_id(first + row);
        lengths_[row] = traces.get_events(first + row, first + row + 1).size();
    }
    cases_.add_rows(count);
    events_.add_rows_for_each(lengths_);
    const auto records = traces.get_events(first, last);
    write_events(records);

    if (!attributes_.empty()) {
        for (std::size_t row = 0, event = 0; row < count; ++row) {
            for (const std::size_t end = event + lengths_[row]; event < end; ++event) {
                attributes_.write(*records[event], row, event);
            }
        }
        attributes_.end_batch();
    }
    context_.emit(batch_);
}

void LogEmitter::write_events(std::span<const parsing::EventRecord* const> records) {
    const parsing::RecordLayout& layout = plan_.get_layout();
    const auto write_column = [&](std::string_view name, std::uint32_t flags, auto get_value) {
        using Value = decltype(get_value(*records.front()));
        Value* out = events_.column(name, type_of<Value>, flags)
                         .template write<Value>(0, records.size())
                         .data();
        for (const parsing::EventRecord* record : records) *out++ = get_value(*record);
    };
    const auto make_symbol_getter = [&](std::uint32_t parsing::EventSymbols::* part) {
        return [part, word = layout.symbols](const parsing::EventRecord& record) {
            return Symbol::from_id(record.read_word<parsing::EventSymbols>(word).*part);
        };
    };
    write_column("activity", 0, [](const parsing::EventRecord& record) {
        return Symbol::from_id(record.activity);
    });
    if (counters_.has_date_only_times) {
        // A date without a time of day takes the time of the event that it was sorted after.
        auto length = lengths_.begin();
        std::size_t remaining = 0;
        std::int64_t latest = 0;
        write_column("time", 0, [&](const parsing::EventRecord& record) {
            if (remaining == 0) {
                remaining = *length++;
                latest = record.time;
            }
            --remaining;
            latest = std::max(latest, record.time);
            return Time{Duration{latest}};
        });
    } else if (plan_.has_times()) {
        write_column("time", 0, [](const parsing::EventRecord& record) {
            return Time{Duration{record.time}};
        });
    }
    if (counters_.has_starts) {
        ColumnBuilder& starts = events_.column("start_time", Type::time);
        for (std::size_t row = 0; row < records.size(); ++row) {
            const auto start = records[row]->read_word<std::int64_t>(layout.start);
            if (start != parsing::no_time) starts.set(row, Time{Duration{start}});
        }
        starts.pad(records.size());
    }
    const auto get_lifecycle = make_symbol_getter(&parsing::EventSymbols::lifecycle);
    if (counters_.running_activities > 0) {
        write_column("lifecycle", 0,
                     [&, start = Symbol{"start"}](const parsing::EventRecord& record) {
                         if (record.is_running) return start;
                         return layout.symbols != 0 ? get_lifecycle(record) : Symbol{};
                     });
    } else if (counters_.symbols_seen.lifecycle != 0) {
        write_column("lifecycle", 0, get_lifecycle);
    }
    if (counters_.symbols_seen.resource != 0) {
        write_column("resource", KNOCKON_ATTRIBUTE,
                     make_symbol_getter(&parsing::EventSymbols::resource));
    }
}

void LogEmitter::report_conflicts() const {
    context_.count("values of case attributes left out for differing from their case's first",
                   attributes_.get_conflict_count());
}

}  // namespace knockon::log_readers
