#include "grouping/case_index.hpp"

#include <algorithm>
#include <utility>

namespace knockon::log_readers {
namespace {

std::uint32_t get_tag(const parsing::CaseId& id) {
    return id.hash >> 32;
}

/// Reads no byte past the ids: memcmp's wide loads would cause another cache miss.
bool are_ids_equal(std::string_view a, std::string_view b) {
    if (a.size() != b.size()) return false;
    const auto differs_at = [&]<class Unit>(Unit unit, std::size_t index) {
        Unit other{};
        std::memcpy(&unit, a.data() + index, sizeof unit);
        std::memcpy(&other, b.data() + index, sizeof unit);
        return unit != other;
    };
    const auto compare_in_units = [&](auto unit) {
        bool different = differs_at(unit, a.size() - sizeof unit);
        for (std::size_t index = 0; index + sizeof unit < a.size(); index += sizeof unit) {
            different |= differs_at(unit, index);
        }
        return !different;
    };
    if (a.size() >= sizeof(parsing::Word)) return compare_in_units(parsing::Word{});
    return a.size() >= sizeof(std::uint32_t) ? compare_in_units(std::uint32_t{}) : a == b;
}

}  // namespace

// An entry offset is a 32-bit word count, which limits the entries to 32 GB.
CaseIndex::CaseIndex(std::size_t budget) : budget_{std::min(budget, std::size_t{30} << 30)} {
    slabs_.emplace_back();
}

/// The first slot from `from` on that is free or has this tag.
inline std::size_t CaseIndex::probe_slots(std::uint32_t tag, std::size_t from) const {
    for (std::size_t index = from;; ++index) {
        index &= table_.size() - 1;
        const Slot slot = get_slots()[index];
        if (std::min(slot.tag ^ tag, slot.entry_offset) == 0) return index;
    }
}

void CaseIndex::assign_numbers(std::span<const parsing::CaseId> ids,
                               std::span<const std::uint64_t> rows,
                               std::span<std::uint32_t> numbers) {
    // A three-stage pipeline with `prefetch_distance` rows between stages: prefetch the slot,
    // prefetch the entry, compare. Until the last stage, `numbers` holds the candidate's entry
    // offset.
    constexpr std::size_t prefetch_distance = 16;
    for (std::size_t step = 0; step < ids.size() + 2 * prefetch_distance; ++step) {
        if (step < ids.size()) __builtin_prefetch(get_slots() + get_home_slot(get_tag(ids[step])));
        if (const std::size_t index = step - prefetch_distance; index < ids.size()) {
            const std::uint32_t tag = get_tag(ids[index]);
            numbers[index] = get_slots()[probe_slots(tag, get_home_slot(tag))].entry_offset;
            const Entry& candidate = get_entry(numbers[index]);
            __builtin_prefetch(&candidate);
            __builtin_prefetch(reinterpret_cast<const char*>(&candidate + 1) +
                               ids[index].text.size());
        }
        if (const std::size_t index = step - 2 * prefetch_distance; index < ids.size()) {
            const Entry& candidate = get_entry(numbers[index]);
            const bool found =
                numbers[index] != 0 && are_ids_equal(candidate.get_id(), ids[index].text);
            numbers[index] = found ? candidate.number : find_or_add(ids[index], rows[index]);
        }
    }
}

std::uint32_t CaseIndex::find_or_add(const parsing::CaseId& id, std::uint64_t row) {
    const std::uint32_t tag = get_tag(id);
    std::size_t index = probe_slots(tag, get_home_slot(tag));
    for (; get_slots()[index].entry_offset != 0; index = probe_slots(tag, index + 1)) {
        const Entry& existing = get_entry(get_slots()[index].entry_offset);
        if (existing.get_id() == id.text) return existing.number;
    }
    // During a rehash, both the old and the new table are allocated.
    const bool needs_growth = 2 * (size() + 1) > table_.size();
    const std::size_t words = next_entry_offset_ + size() + table_.size() * (needs_growth ? 3 : 1);
    full_ = full_ || (size() > 0 && words * sizeof(parsing::Word) > budget_);
    if (full_) return over_budget;

    get_slots()[index] = {tag, store_entry(id.text, row)};
    if (needs_growth) grow_table();
    return size() - 1;
}

std::uint32_t CaseIndex::store_entry(std::string_view id, std::uint64_t row) {
    const std::size_t words = parsing::count_words(sizeof(Entry) + id.size());
    if (next_entry_offset_ + words > slabs_.size() * Slab::huge_page_words) {
        next_entry_offset_ = slabs_.size() * Slab::huge_page_words;
        slabs_.emplace_back();
    }
    Entry& added = get_entry(next_entry_offset_);
    added = {row, static_cast<std::uint32_t>(size()), static_cast<std::uint32_t>(id.size())};
    std::ranges::copy(id, reinterpret_cast<char*>(&added + 1));
    entry_offsets_.push_back(std::exchange(next_entry_offset_, next_entry_offset_ + words));
    return entry_offsets_.back();
}

void CaseIndex::grow_table() {
    const Slab old_table = std::exchange(table_, Slab{table_.size() * 2});
    for (const Slot slot :
         std::span{reinterpret_cast<const Slot*>(old_table.data()), old_table.size()}) {
        if (slot.entry_offset == 0) continue;
        std::size_t index = get_home_slot(slot.tag);
        while (get_slots()[index].entry_offset != 0) index = (index + 1) & (table_.size() - 1);
        get_slots()[index] = slot;
    }
}

}  // namespace knockon::log_readers
