#pragma once

#include <knockon/batch.hpp>
#include <knockon/types.hpp>
#include <utility>

namespace knockon {

/// A pair of consecutive activities.
struct Segment {
    Symbol from;
    Symbol to;

    std::uint64_t key() const { return std::uint64_t{from.id()} << 32 | to.id(); }
    friend bool operator==(Segment, Segment) = default;

    /// Orders by the bytes of the names, which is deterministic.
    friend bool operator<(Segment a, Segment b) {
        if (a.from != b.from) return a.from.text() < b.from.text();
        return a.to != b.to && a.to.text() < b.to.text();
    }

    template <class Archive>
    void state(Archive& archive) {
        archive(from, to);
    }
};

/// The columns of a batch of `types::segments()` or `types::outliers()`.
struct SegmentRows {
    explicit SegmentRows(const Batch& batch)
        : table{batch.root()},
          cases{table.column<Text>("case")},
          from{table.column<Symbol>("from")},
          to{table.column<Symbol>("to")},
          starts{table.column<Time>("start")},
          ends{table.column<Time>("end")} {}

    std::size_t size() const { return table.size(); }
    RowRange rows() const { return table.rows(); }
    Segment segment(std::size_t row) const { return {from[row], to[row]}; }

    Table table;
    std::span<const Text> cases;
    std::span<const Symbol> from;
    std::span<const Symbol> to;
    std::span<const Time> starts;
    std::span<const Time> ends;
};

/// Maps segments to T, in insertion order. Insertion invalidates references.
template <class T>
class PerSegment final {
public:
    T& operator[](Segment segment) { return entries_[index_of(segment)].second; }

    /// Returns the insertion index of `segment`, inserting it if it is new.
    std::uint32_t index_of(Segment segment) {
        const std::uint32_t index = slots_[find_slot(segment)].index;
        return index != unused ? index : add(segment);
    }

    const T* find(Segment segment) const {
        const std::uint32_t index = slots_[find_slot(segment)].index;
        return index != unused ? &entries_[index].second : nullptr;
    }

    std::pair<Segment, T>& at(std::size_t index) { return entries_[index]; }
    const std::pair<Segment, T>& at(std::size_t index) const { return entries_[index]; }
    std::size_t size() const { return entries_.size(); }
    auto begin() { return entries_.begin(); }
    auto end() { return entries_.end(); }
    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }

    template <class Archive>
    void state(Archive& archive) {
        archive(entries_);
        if (archive.restoring()) rebuild();
    }

private:
    static constexpr std::uint32_t unused = UINT32_MAX;

    struct Slot {
        Segment segment;
        std::uint32_t index = unused;
    };

    std::size_t find_slot(Segment segment) const {
        std::size_t slot = segment.key() * 0x9E3779B97F4A7C15 >> (64 - bits_);
        while (slots_[slot].segment != segment && slots_[slot].index != unused) {
            slot = (slot + 1) & ((std::size_t{1} << bits_) - 1);
        }
        return slot;
    }

    std::uint32_t add(Segment segment) {
        const auto index = static_cast<std::uint32_t>(entries_.size());
        entries_.emplace_back(segment, T{});
        slots_[find_slot(segment)] = {segment, index};
        if (2 * entries_.size() > slots_.size()) rebuild();
        return index;
    }

    void rebuild() {
        while (2 * entries_.size() > std::size_t{1} << bits_) ++bits_;
        slots_.assign(std::size_t{1} << bits_, Slot{});
        for (std::uint32_t index = 0; index < entries_.size(); ++index) {
            slots_[find_slot(entries_[index].first)] = {entries_[index].first, index};
        }
    }

    std::vector<std::pair<Segment, T>> entries_;
    int bits_ = 10;
    std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << bits_);
};

}  // namespace knockon

template <>
struct std::hash<knockon::Segment> {
    std::size_t operator()(knockon::Segment segment) const noexcept { return segment.key(); }
};
