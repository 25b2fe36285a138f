// A per-thread cache of the shared symbol table.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace knockon::parsing {

/// Maps a string to its symbol id. Thread-safe.
using Intern = std::function<std::uint32_t(std::string_view)>;

/// Pads keys to a fixed size, so that hashing and comparison do not branch on length.
class SymbolCache final {
public:
    explicit SymbolCache(Intern intern) : intern_{std::move(intern)}, entries_(256) {}

    /// `text` is not empty and is followed by `text_padding`.
    std::uint32_t get_symbol(std::string_view text) {
        if (text.size() > sizeof(Key)) return get_long_symbol(text);
        const Key key = make_key(text);
        for (std::size_t index = compute_hash(key);; ++index) {
            const Entry& entry = entries_[index & (entries_.size() - 1)];
            std::uint64_t difference = entry.size ^ text.size();
#pragma GCC unroll 7
            for (std::size_t word = 0; word < key.size(); ++word) {
                difference |= entry.key[word] ^ key[word];
            }
            if (difference == 0) return entry.symbol;
            if (entry.size == 0) return add(key, text);
        }
    }

private:
    using Key = std::array<std::uint64_t, 7>;

    struct alignas(64) Entry {
        Key key{};
        std::uint32_t size = 0;
        std::uint32_t symbol = 0;
    };

    struct LongEntry {
        std::string text;
        std::uint32_t symbol = 0;
    };

    static Key make_key(std::string_view text) {
        static constexpr auto ones_then_zeros = [] {
            std::array<unsigned char, 2 * sizeof(Key)> bytes{};
            for (std::size_t index = 0; index < sizeof(Key); ++index) bytes[index] = 0xFF;
            return bytes;
        }();
        const unsigned char* masks = ones_then_zeros.data() + sizeof(Key) - text.size();
        Key key;
#pragma GCC unroll 7
        for (std::size_t word = 0; word < key.size(); ++word) {
            std::uint64_t bytes = 0;
            std::uint64_t mask = 0;
            std::memcpy(&bytes, text.data() + word * sizeof bytes, sizeof bytes);
            std::memcpy(&mask, masks + word * sizeof mask, sizeof mask);
            key[word] = bytes & mask;
        }
        return key;
    }

    static std::size_t compute_hash(const Key& key) {
        std::uint64_t sum = 0;
#pragma GCC unroll 7
        for (std::size_t word = 0; word < key.size(); ++word) {
            sum += std::rotl(key[word], static_cast<int>(9 * word));
        }
        return (sum ^ sum >> 32) * 0x9E37'79B9'7F4A'7C15 >> 40;
    }

    std::uint32_t add(const Key& key, std::string_view text);
    void insert_entry(const Entry& entry);
    std::uint32_t get_long_symbol(std::string_view text);

    Intern intern_;
    std::vector<Entry> entries_;
    std::size_t entry_count_ = 0;
    std::vector<LongEntry> long_entries_;
};

}  // namespace knockon::parsing
