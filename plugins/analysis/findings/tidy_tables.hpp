// Findings as flat tables for a spreadsheet: one row for each finding, step and delayed wait, so
// that a sum over a table counts nothing twice. Durations are hours of working time.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <knockon/context.hpp>

#include "finding_rows.hpp"

namespace knockon::findings {

void emit_findings_table(std::span<const Finding> ranked, const TextStyle& style, Context context,
                         std::size_t output);

void emit_steps_table(std::span<const Finding> ranked, BaselineCache& baselines, Context context,
                      std::size_t output);

class CasesTable final {
public:
    CasesTable(std::span<const Finding> ranked, const Calendar& calendar, Context context,
               std::size_t output);

    /// For a member of a cascade's node that belongs to the finding of that `rank`.
    void add_outlier(std::int64_t rank, const schemas::OutlierColumns& members, std::uint32_t row,
                     Segment segment);
    /// Takes a batch of `schemas::get_delayed_waits_type()`.
    void add_delayed_waits(const Batch& batch);
    void finish() { context_.emit(out_, output_); }

private:
    struct Wait {
        std::int64_t rank = 0;
        Text case_id;
        Segment segment;
        Time start;
        std::optional<Time> end;
        Seconds duration{};
        Seconds excess{};
    };

    static void write_wait(TableBuilder::Row row, const Wait& wait);
    void add_wait(const Wait& wait);

    const Calendar& calendar_;
    Context context_;
    std::size_t output_;
    /// By whether a disruption is a condition, and its id.
    boost::unordered_flat_map<std::pair<bool, std::int64_t>, std::int64_t> ranks_;
    BatchBuilder out_{types::table()};
};

}  // namespace knockon::findings
