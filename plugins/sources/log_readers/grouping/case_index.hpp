// Numbers cases in their order of first appearance.
#pragma once

#include <span>
#include <string_view>

#include "grouping/slab.hpp"
#include "parsing/rows/event_block.hpp"

namespace knockon::log_readers {

/// A hash table with batched lookups, so that cache misses overlap. A shuffled log causes two
/// misses per row, and no library's table offers batching.
class CaseIndex final {
public:
    static constexpr std::uint32_t over_budget = UINT32_MAX;

    /// Rejects new cases once it would exceed `budget` bytes. The first case is always accepted.
    explicit CaseIndex(std::size_t budget);

    /// Sets `numbers[i]` to the case number of `ids[i]`, or `over_budget`. `rows[i]` is its row
    /// index.
    void assign_numbers(std::span<const parsing::CaseId> ids, std::span<const std::uint64_t> rows,
                        std::span<std::uint32_t> numbers);

    std::size_t size() const { return entry_offsets_.size(); }
    std::string_view get_id(std::size_t number) const {
        return get_entry(entry_offsets_[number]).get_id();
    }
    std::uint64_t get_first_row(std::size_t number) const {
        return get_entry(entry_offsets_[number]).first_row;
    }

    /// Frees the hash table. `assign_numbers` must not be called afterwards.
    void release_hash_table() { table_ = Slab{1}; }

private:
    /// Followed by the id's text.
    struct [[gnu::may_alias]] Entry {
        std::uint64_t first_row;
        std::uint32_t number;
        std::uint32_t size;

        std::string_view get_id() const { return {reinterpret_cast<const char*>(this + 1), size}; }
    };

    /// `entry_offset` is a word offset into the slabs; 0 marks an empty slot.
    struct [[gnu::may_alias]] Slot {
        std::uint32_t tag;
        std::uint32_t entry_offset;
    };

    Slot* get_slots() const { return reinterpret_cast<Slot*>(table_.data()); }
    std::size_t get_home_slot(std::uint32_t tag) const { return tag * table_.size() >> 32; }
    std::size_t probe_slots(std::uint32_t tag, std::size_t from) const;
    Entry& get_entry(std::size_t entry_offset) const {
        const Slab& slab = slabs_[entry_offset / Slab::huge_page_words];
        return reinterpret_cast<Entry&>(slab.data()[entry_offset % Slab::huge_page_words]);
    }

    std::uint32_t find_or_add(const parsing::CaseId& id, std::uint64_t row);
    std::uint32_t store_entry(std::string_view id, std::uint64_t row);
    void grow_table();

    std::size_t budget_;
    bool full_ = false;
    Slab table_{1024};
    std::vector<Slab> slabs_;
    std::size_t next_entry_offset_ = 1;
    std::vector<std::uint32_t> entry_offsets_;
};

}  // namespace knockon::log_readers
