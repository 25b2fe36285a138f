// Emits sorted traces as batches of `types::log()`.
#pragma once

#include <knockon/context.hpp>

#include "grouping/case_partition.hpp"
#include "parsing/rows/attribute_columns.hpp"

namespace knockon::log_readers {

class LogEmitter final {
public:
    /// `counters` covers the entire input.
    LogEmitter(Context context, const parsing::EventPlan& plan,
               const parsing::RowCounters& counters);

    void emit(const PartitionTraces& traces);

    /// Adds the count of conflicting case attribute values to the run summary.
    void report_conflicts() const;

private:
    void emit(const PartitionTraces& traces, std::size_t first, std::size_t last);
    void write_events(std::span<const parsing::EventRecord* const> records);

    Context context_;
    const parsing::EventPlan& plan_;
    const parsing::RowCounters& counters_;
    BatchBuilder batch_;
    TableBuilder& cases_;
    TableBuilder& events_;
    parsing::AttributeColumns attributes_;
    std::vector<std::uint32_t> lengths_;
};

}  // namespace knockon::log_readers
