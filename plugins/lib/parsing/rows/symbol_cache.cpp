#include "parsing/rows/symbol_cache.hpp"

#include <utility>

namespace knockon::parsing {

std::uint32_t SymbolCache::add(const Key& key, std::string_view text) {
    constexpr std::size_t max_entries = 1 << 16;
    const Entry added{key, static_cast<std::uint32_t>(text.size()), intern_(text)};
    // A low load factor avoids second probes. At `max_entries`, new strings are not cached.
    if (entries_.size() < max_entries && 16 * entry_count_ >= entries_.size()) {
        for (const Entry& entry :
             std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
            if (entry.size != 0) insert_entry(entry);
        }
    }
    if (2 * entry_count_ < entries_.size()) {
        insert_entry(added);
        ++entry_count_;
    }
    return added.symbol;
}

void SymbolCache::insert_entry(const Entry& entry) {
    std::size_t index = compute_hash(entry.key);
    while (entries_[index % entries_.size()].size != 0) ++index;
    entries_[index % entries_.size()] = entry;
}

std::uint32_t SymbolCache::get_long_symbol(std::string_view text) {
    constexpr std::size_t max_cached_length = 1000;
    if (text.size() > max_cached_length) return intern_(text);
    long_entries_.resize(4096);
    LongEntry& entry = long_entries_[std::hash<std::string_view>{}(text) % long_entries_.size()];
    if (entry.text != text) entry = {std::string{text}, intern_(text)};
    return entry.symbol;
}

}  // namespace knockon::parsing
