#include "loading/symbols.hpp"

#include <atomic>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <knockon/arena.hpp>
#include <mutex>

namespace knockon::host {
namespace {

/// Entries are in pages of doubling size that are never reallocated, so lookup is lock-free.
class SymbolTable final {
public:
    KnockonSymbol intern(std::string_view text) {
        const std::lock_guard lock{mutex_};
        if (const auto known = ids_.find(text); known != ids_.end()) return known->second;

        const KnockonSymbol symbol = limit_;
        if (std::has_single_bit(symbol)) pages_[get_page_index(symbol)].resize(symbol);
        const std::string_view stored =
            arena_.keep(std::string{text} + '\0').view().substr(0, text.size());
        ids_.emplace(stored, symbol);
        get_slot(symbol) = detail::to_abi(stored);
        limit_ = symbol + 1;
        return symbol;
    }

    KnockonText get_text(KnockonSymbol symbol) {
        return symbol != 0 && symbol < limit_ ? get_slot(symbol) : KnockonText{"", 0};
    }

    KnockonSymbol get_limit() const { return limit_; }

private:
    static int get_page_index(KnockonSymbol symbol) { return std::bit_width(symbol >> 1); }

    KnockonText& get_slot(KnockonSymbol symbol) {
        return pages_[get_page_index(symbol)][symbol - std::bit_floor(symbol)];
    }

    std::mutex mutex_;
    TextArena arena_;
    boost::unordered_flat_map<std::string_view, KnockonSymbol, std::hash<std::string_view>> ids_;
    std::array<std::vector<KnockonText>, 32> pages_;
    std::atomic<KnockonSymbol> limit_{1};
};

SymbolTable& get_symbol_table() {
    static SymbolTable table;
    return table;
}

}  // namespace

KnockonSymbol intern(KnockonText text) noexcept {
    try {
        return get_symbol_table().intern(detail::from_abi(text));
    } catch (const std::bad_alloc&) {
        return 0;
    }
}

KnockonText get_symbol_text(KnockonSymbol symbol) noexcept {
    return get_symbol_table().get_text(symbol);
}
KnockonSymbol get_symbol_limit() noexcept {
    return get_symbol_table().get_limit();
}

}  // namespace knockon::host
