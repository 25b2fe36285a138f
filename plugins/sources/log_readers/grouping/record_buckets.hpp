// In-memory records, bucketed by case partition.
#pragma once

#include "grouping/case_partition.hpp"
#include "grouping/slab.hpp"

namespace knockon::log_readers {

/// Bucket n holds the records whose case number divided by `cases_per_partition` is n.
class RecordBuckets final {
public:
    void add(std::uint32_t case_number, const parsing::EventRecord& record, SlabReserve& reserve) {
        const std::size_t index = case_number / parsing::EventRecord::cases_per_partition;
        if (index >= tails_.size() || tails_[index].get_free_words() < record.words) {
            add_page(index, record.words, reserve);
        }
        parsing::Word*& next = tails_[index].next;
        record.copy_to(next, case_number % parsing::EventRecord::cases_per_partition);
        next += record.words;
        __builtin_prefetch(next + prefetch_words, 1);
    }

    std::size_t size() const { return tails_.size(); }

    /// Includes the pages of buckets that were already taken.
    std::size_t get_allocated_bytes() const { return bytes_; }

    /// Moves a bucket out, without ids. Taking buckets in ascending order frees memory
    /// incrementally.
    CasePartition take_bucket(std::size_t index);

private:
    static constexpr std::size_t prefetch_words = 16;

    struct Tail {
        parsing::Word* next = nullptr;
        parsing::Word* end = nullptr;

        std::ptrdiff_t get_free_words() const { return end - next; }
    };

    void add_page(std::size_t index, std::size_t min_words, SlabReserve& reserve);
    void close_page(std::size_t index);

    std::vector<Tail> tails_;
    std::vector<std::vector<std::span<const parsing::Word>>> pages_;
    std::vector<std::shared_ptr<SlabArena>> arenas_;
    std::size_t bytes_ = 0;
};

}  // namespace knockon::log_readers
