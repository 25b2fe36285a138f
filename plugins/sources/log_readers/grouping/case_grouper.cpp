#include "grouping/case_grouper.hpp"

#include <numeric>
#include <stdexcept>
#include <utility>

#include "parsing/rows/text.hpp"
#include "storage/memory_limit.hpp"

namespace knockon::log_readers {
namespace {

constexpr int overflow_hash_bits = 4;
constexpr std::size_t overflow_run_count = 1 << overflow_hash_bits;
constexpr int max_overflow_depth = 32 / overflow_hash_bits;  // CaseIndex uses the upper 32
constexpr std::size_t max_open_runs = 128;
constexpr std::size_t merged_partition_words = 1 << 16;

// The rest of the budget covers sorting a bucket and partially filled slabs.
std::size_t get_id_budget(std::size_t budget) {
    return budget / 5 * 2;
}
std::size_t get_record_budget(std::size_t budget) {
    return budget / 5 * 2;
}

void check_case_size(std::string_view id, std::size_t words, std::size_t budget) {
    // A case is in memory twice: as records and in its output batch.
    if (!storage::exceeds_memory_budget(2 * words * sizeof(parsing::Word), budget)) return;
    throw std::runtime_error{"the case " + parsing::quote_value(id) +
                             " alone exceeds the memory limit; raise --memory-limit, or if it is "
                             "not a single case, select another column with --case"};
}

}  // namespace

CaseGrouper::CaseGrouper(std::size_t budget, storage::WordSpoolFactory make_spool, int depth)
    : budget_{budget},
      make_spool_{std::move(make_spool)},
      depth_{depth},
      index_{depth < max_overflow_depth ? get_id_budget(budget) : SIZE_MAX} {}

void CaseGrouper::add(std::span<const parsing::CaseId> ids,
                      std::span<const parsing::Word> records) {
    rows_.resize(ids.size());
    std::iota(rows_.begin(), rows_.end(), next_row_);
    next_row_ += ids.size();
    add_rows(ids, records);
}

void CaseGrouper::add_rows(std::span<const parsing::CaseId> ids,
                           std::span<const parsing::Word> records) {
    case_numbers_.resize(ids.size());
    index_->assign_numbers(ids, rows_, case_numbers_);
    std::size_t index = 0;
    parsing::for_each_record(records, [&](const parsing::EventRecord& record) {
        if (case_numbers_[index] != CaseIndex::over_budget) {
            buckets_.add(case_numbers_[index], record, reserve_);
        } else {
            while (overflow_runs_.size() < overflow_run_count)
                overflow_runs_.emplace_back(make_spool_());
            const std::size_t run_index =
                (ids[index].hash >> (depth_ * overflow_hash_bits)) % overflow_run_count;
            overflow_runs_[run_index].add(rows_[index], ids[index].text, record);
        }
        ++index;
    });
    if (buckets_.get_allocated_bytes() > get_record_budget(budget_)) spill_buckets();
}

CasePartition CaseGrouper::take_bucket(std::size_t index) {
    CasePartition partition = buckets_.take_bucket(index);
    const std::size_t first = index * parsing::EventRecord::cases_per_partition;
    const std::size_t last =
        std::min(first + parsing::EventRecord::cases_per_partition, index_->size());
    if (partition.pages.empty()) return partition;
    partition.ids.reserve(last - first);
    for (std::size_t number = first; number < last; ++number) {
        partition.ids.push_back(index_->get_id(number));
    }
    return partition;
}

void CaseGrouper::spill_buckets() {
    if (buckets_.size() == 0) return;
    Run run{make_spool_()};
    for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
        const PartitionTraces traces{take_bucket(bucket)};
        for (std::size_t trace = 0; trace < traces.size(); ++trace) {
            const auto row =
                index_->get_first_row(bucket * parsing::EventRecord::cases_per_partition + trace);
            for (const parsing::EventRecord* event : traces.get_events(trace, trace + 1)) {
                run.add(row, traces.get_case_id(trace), *event);
            }
        }
    }
    buckets_ = {};
    run.close();
    add_run(std::move(run));
}

void CaseGrouper::add_run(Run run) {
    runs_.push_back(std::move(run));
    if (runs_.size() < max_open_runs) return;
    Run merged{make_spool_()};
    for (storage::RunMerger merger{std::exchange(runs_, {})}; !merger.is_exhausted();
         merger.advance()) {
        const TraceChunk& chunk = merger.get_min_run().get_chunk();
        parsing::for_each_record(chunk.records, [&](const parsing::EventRecord& event) {
            merged.add(chunk.row, chunk.id, event);
        });
    }
    merged.close();
    runs_.push_back(std::move(merged));
}

void CaseGrouper::group_overflow_run(Run overflow_run) {
    constexpr std::size_t batch_words = 1 << 14;
    CaseGrouper nested_grouper{budget_, make_spool_, depth_ + 1};
    std::vector<parsing::Word> records;
    std::string id_text;
    std::vector<std::size_t> id_ends;
    const auto flush = [&] {
        std::vector<parsing::CaseId> ids;
        ids.reserve(id_ends.size());
        for (std::size_t start = 0; const std::size_t end : id_ends) {
            ids.emplace_back(std::string_view{id_text}.substr(start, end - start));
            start = end;
        }
        nested_grouper.add_rows(ids, records);
        nested_grouper.rows_.clear();
        records.clear();
        id_text.clear();
        id_ends.clear();
    };
    overflow_run.close();
    while (overflow_run.advance()) {
        const TraceChunk& event = overflow_run.get_chunk();
        nested_grouper.rows_.push_back(event.row);
        records.insert(records.end(), event.records.begin(), event.records.end());
        id_ends.push_back(id_text.append(event.id).size());
        if (records.size() + parsing::count_words(id_text.size()) >= batch_words) flush();
    }
    flush();
    nested_grouper.spill_buckets();
    nested_grouper.index_.reset();
    for (Run& nested_run : nested_grouper.overflow_runs_)
        nested_grouper.group_overflow_run(std::move(nested_run));
    for (Run& run : nested_grouper.runs_) add_run(std::move(run));
}

bool CaseGrouper::prepare_output() {
    if (index_) {
        index_->release_hash_table();
        if (runs_.empty() && overflow_runs_.empty()) return false;
        spill_buckets();
        index_.reset();
    } else if (!overflow_runs_.empty()) {
        group_overflow_run(std::move(overflow_runs_.back()));
        overflow_runs_.pop_back();
    } else if (!merger_) {
        merger_.emplace(std::exchange(runs_, {}));
    }
    return !merger_;
}

std::optional<CasePartition> CaseGrouper::read_partition() {
    if (merger_) return read_merged_partition();
    if (next_bucket_ == buckets_.size()) return std::nullopt;
    return take_bucket(next_bucket_++);
}

std::optional<CasePartition> CaseGrouper::read_merged_partition() {
    if (merger_->is_exhausted()) return std::nullopt;
    const auto get_chunk = [&]() -> const TraceChunk& {
        return merger_->get_min_run().get_chunk();
    };
    struct Storage {
        std::vector<parsing::Word> records;
        std::vector<std::string> ids;
    };
    const auto storage = std::make_shared<Storage>();
    auto& [records, ids] = *storage;
    while (!merger_->is_exhausted() && ids.size() < parsing::EventRecord::cases_per_partition &&
           records.size() < merged_partition_words) {
        const std::uint64_t row = get_chunk().row;
        const std::size_t start = records.size();
        ids.emplace_back(get_chunk().id);
        for (; !merger_->is_exhausted() && get_chunk().row == row; merger_->advance()) {
            const auto chunk = get_chunk().records;
            records.insert(records.end(), chunk.begin(), chunk.end());
            check_case_size(ids.back(), records.size() - start, budget_);
        }
        for (std::size_t index = start; index < records.size();) {
            auto& record = reinterpret_cast<parsing::EventRecord&>(records[index]);
            record.case_in_partition = ids.size() - 1;
            index += record.words;
        }
    }
    return CasePartition{{ids.begin(), ids.end()}, {records}, storage};
}

}  // namespace knockon::log_readers
