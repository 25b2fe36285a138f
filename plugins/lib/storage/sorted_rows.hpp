// An external merge sort for batches.
#pragma once

#include <algorithm>
#include <knockon/context.hpp>
#include <map>
#include <ranges>
#include <utility>

#include "storage/run_merger.hpp"

namespace knockon::storage {

/// A stable sort of root rows with their descendants; header tables are omitted. Above `budget`
/// bytes, sorted runs are spilled to spools and merged.
///
/// `Keys` is constructed from a batch, and `keys(row)` returns a tuple. Its first element should
/// decide most comparisons, because only that element is copied for sorting.
template <class Keys>
class SortedRows final {
public:
    SortedRows(Context context, const KnockonType& type, std::size_t memory_budget)
        : context_{context}, memory_budget_{memory_budget}, buffer_{type}, out_{type} {}

    void add(const Batch& batch) {
        buffer_.append(batch, row_list(batch.root().rows()));
        if (buffer_.bytes() > memory_budget_) spill_run();
    }

    /// Visits all added rows, in an order that sorts to the same result. Invalid once reading has
    /// begun.
    template <class Visit>
    void for_each_added(Visit visit) {
        for (Run& run : runs_) run.spool.for_each(visit);
        visit(buffer_.view());
    }

    /// Ends the input and returns the next non-empty sorted batch, valid until the next call.
    std::optional<Batch> read_next_batch() {
        if (!std::exchange(is_reading_, true)) begin_reading();
        if (unread_rows_.empty()) merge_next_chunk();
        if (unread_rows_.empty()) return std::nullopt;
        return take_sorted_batch();
    }

private:
    using Key = std::invoke_result_t<Keys, std::uint32_t>;

    /// The merger sees a run as a sequence of batches, each keyed by its last row.
    struct Run {
        bool advance() {
            batch = spool.read(next_batch_index++);
            if (!batch) return false;
            unread_rows = batch->root().rows();
            keys.emplace(*batch);
            return true;
        }

        Key get_key() const { return (*keys)(unread_rows.last - 1); }

        Spool spool;
        std::size_t next_batch_index = 0;
        std::optional<Batch> batch;
        std::optional<Keys> keys;
        RowRange unread_rows;
    };

    void sort_buffer() {
        const Batch all = buffer_.view();
        const Keys keys{all};
        std::vector<std::pair<std::tuple_element_t<0, Key>, std::uint32_t>> keyed_rows;
        keyed_rows.reserve(all.size());
        for (const auto row : all.root().rows())
            keyed_rows.emplace_back(std::get<0>(keys(row)), row);
        std::ranges::sort(keyed_rows, [&](const auto& a, const auto& b) {
            if (a.first != b.first) return a.first < b.first;
            return std::pair{keys(a.second), a.second} < std::pair{keys(b.second), b.second};
        });
        sorted_indices_ = keyed_rows | std::views::values | std::ranges::to<std::vector>();
        unread_rows_ = sorted_indices_;
    }

    /// Returns as many root rows as give the longest table about `batch_rows()` rows.
    Batch take_sorted_batch() {
        const Batch all = buffer_.view();
        std::size_t max_table_size = 0;
        for (std::size_t table = 0; table < all.type().table_count; ++table) {
            max_table_size = std::max(max_table_size, all.table(table).size());
        }
        const std::size_t count = std::clamp<std::size_t>(
            context_.batch_rows() * all.size() / max_table_size, 1, unread_rows_.size());
        out_.clear();
        out_.append(all, unread_rows_.first(count), TextIs::borrowed);
        unread_rows_ = unread_rows_.subspan(count);
        pad_missing_columns();
        return out_.view();
    }

    /// A batch's set of columns must not depend on which runs its rows came from.
    void pad_missing_columns() {
        const Batch out = out_.view();
        for (std::size_t index = 0; index < out.type().table_count; ++index) {
            TableBuilder& table = out_.table(index);
            for (const AnyColumn column : out.table(index).columns()) {
                columns_[&table.column(column.name(), column.type(), column.abi().flags)] = &table;
            }
        }
        for (const auto& [column, table] : columns_) column->pad(table->size());
    }

    void spill_run() {
        Spool& spool = runs_.emplace_back(Run{context_.create_spool()}).spool;
        for (sort_buffer(); !unread_rows_.empty();) spool.append(take_sorted_batch());
        buffer_ = BatchBuilder{buffer_.type()};
    }

    void begin_reading() {
        if (runs_.empty()) return sort_buffer();
        spill_run();
        merger_.emplace(std::exchange(runs_, {}));
    }

    /// No unread row precedes the smallest last key of the loaded batches, so all rows up to that
    /// key can be emitted.
    void merge_next_chunk() {
        buffer_ = BatchBuilder{buffer_.type()};
        if (merger_ && !merger_->is_exhausted()) {
            const Run& min_run = merger_->get_min_run();
            const std::pair bound{min_run.get_key(), &min_run};
            merger_->for_each_run([&](Run& run) {
                const auto rows = std::views::iota(run.unread_rows.first, run.unread_rows.last);
                const auto is_within_bound = [&](std::uint32_t row) {
                    return std::pair{(*run.keys)(row), &std::as_const(run)} <= bound;
                };
                const std::uint32_t end = *std::ranges::partition_point(rows, is_within_bound);
                buffer_.append(*run.batch,
                               row_list({std::exchange(run.unread_rows.first, end), end}));
            });
            merger_->advance();
        }
        sort_buffer();
    }

    Context context_;
    std::size_t memory_budget_;
    BatchBuilder buffer_;
    std::vector<std::uint32_t> sorted_indices_;  // Of the rows of `buffer_`.
    std::span<const std::uint32_t> unread_rows_;
    BatchBuilder out_;
    std::map<ColumnBuilder*, const TableBuilder*> columns_;  // Every column of `out_` so far.
    std::vector<Run> runs_;
    std::optional<RunMerger<Run>> merger_;
    bool is_reading_ = false;
};

}  // namespace knockon::storage
