// A filter's output `removed`, and its lines in the run's summary.
#pragma once

#include <knockon/stage.hpp>

#include "event_log/control_flow.hpp"
#include "filter.hpp"
#include "filter_stage.hpp"

namespace knockon::filters {

/// The filter-specific parts of the report.
struct ReportFormat {
    const char* measure_column;   ///< The column for `RemovalReason::measure`.
    std::string relaxation_hint;  ///< A flag that makes the filter remove less.
    bool has_factor = false;      ///< Whether to write the columns `factor` and `missing`.
};

class RemovalReporter final {
public:
    enum class Level : std::uint8_t { event, trace };

    /// Identifies the removed event or trace.
    struct RemovedItem {
        Level level;
        Text case_id;
        std::size_t event_count;  ///< Events that this row removes; each is counted once.
        std::optional<Symbol> activity;
        std::optional<Time> time;
    };

    RemovalReporter(Context context, ReportFormat format)
        : context_{context}, format_{std::move(format)} {}

    void add(const RemovedItem& item, const RemovalReason& removal,
             const event_log::ActivityIndex& activities);

    /// Emits the buffered rows and updates the summary counters. Call it after each batch.
    void flush();

    /// Emits the title and the columns, which an empty table also needs.
    void finish();

    const ReportFormat& get_format() const { return format_; }

private:
    void fill_row(TableBuilder::Row row, const RemovedItem& item, const RemovalReason& removal,
                  std::optional<Symbol> predecessor) const;

    Context context_;
    ReportFormat format_;
    BatchBuilder rows_{types::table()};
    LogSize removed_;  ///< Since the last flush.
};

}  // namespace knockon::filters
