// Groups events by case, in order of first appearance, within a memory budget.
//
// Cases are numbered on arrival, and each record goes to the bucket of its case number. When the
// buckets exceed their budget, they are spilled as a sorted run. When the case ids exceed theirs,
// the rows of new cases are hash-partitioned into overflow runs, each of which is later grouped
// recursively. All sorted runs are ordered by each case's first row, so one k-way merge combines
// them.
#pragma once

#include <optional>

#include "grouping/case_index.hpp"
#include "grouping/record_buckets.hpp"
#include "grouping/run.hpp"
#include "storage/run_merger.hpp"

namespace knockon::log_readers {

class CaseGrouper final {
public:
    /// Uses at most `budget` bytes plus a few megabytes.
    CaseGrouper(std::size_t budget, storage::WordSpoolFactory make_spool, int depth = 0);

    /// Appends events in file order. `ids` has one element per record.
    void add(std::span<const parsing::CaseId> ids, std::span<const parsing::Word> records);

    /// Pre-faults memory for later calls of `add`. May run concurrently with them.
    void refill_reserve() { reserve_.refill(); }

    /// Ends the input. Call until it returns false; each call does a bounded amount of work.
    bool prepare_output();

    /// Requires `prepare_output`. A partition's ids are valid while both it and the grouper exist.
    /// Throws if a single case exceeds the budget.
    std::optional<CasePartition> read_partition();

    bool empty() const { return next_row_ == 0; }
    bool has_spilled() const { return merger_.has_value(); }

private:
    void add_rows(std::span<const parsing::CaseId> ids, std::span<const parsing::Word> records);
    void add_run(Run run);
    CasePartition take_bucket(std::size_t index);
    void spill_buckets();
    void group_overflow_run(Run overflow_run);
    std::optional<CasePartition> read_merged_partition();

    std::size_t budget_;
    storage::WordSpoolFactory make_spool_;
    int depth_;
    std::optional<CaseIndex> index_;
    SlabReserve reserve_;
    RecordBuckets buckets_;
    std::size_t next_bucket_ = 0;
    std::uint64_t next_row_ = 0;
    std::vector<std::uint64_t> rows_;
    std::vector<std::uint32_t> case_numbers_;
    std::vector<Run> overflow_runs_;
    std::vector<Run> runs_;
    std::optional<storage::RunMerger<Run>> merger_;
};

}  // namespace knockon::log_readers
