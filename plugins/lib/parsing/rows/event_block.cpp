#include "parsing/rows/event_block.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <ranges>

namespace knockon::parsing {

std::uint64_t CaseId::compute_hash(std::string_view id) {
    return XXH3_64bits(id.data(), id.size());
}

void RowCounters::add(const RowCounters& other) {
    bad_rows += other.bad_rows;
    repeated_headers += other.repeated_headers;
    ambiguous_local_times += other.ambiguous_local_times;
    unreadable_attributes += other.unreadable_attributes;
    ignored_columns += other.ignored_columns;
    rows_without_event += other.rows_without_event;
    running_activities += other.running_activities;
    has_date_only_times |= other.has_date_only_times;
    has_starts |= other.has_starts;
    symbols_seen.resource |= other.symbols_seen.resource;
    symbols_seen.lifecycle |= other.symbols_seen.lifecycle;
    attribute_kinds.resize(std::max(attribute_kinds.size(), other.attribute_kinds.size()));
    for (auto [kinds, other_kinds] : std::views::zip(attribute_kinds, other.attribute_kinds)) {
        kinds |= other_kinds;
    }
}

}  // namespace knockon::parsing
