// The binary encoding of an event between parsing and grouping, in memory and on disk.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace knockon::parsing {

/// Records are made of, and aligned to, words.
using Word = std::uint64_t;

constexpr std::size_t count_words(std::size_t bytes) {
    return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

inline constexpr std::int64_t no_time = INT64_MIN;

/// The record header. It is followed by the optional words of the RecordLayout, then the
/// attributes.
struct [[gnu::may_alias]] EventRecord {
    static constexpr std::size_t header_words = 2;
    static constexpr std::size_t cases_per_partition = 1 << 12;

    std::int64_t time;
    std::uint32_t activity : 30;
    /// The activity has no end yet, and `time` is its start.
    std::uint32_t is_running : 1;
    /// `time` is midnight of a date that has no time of day.
    std::uint32_t is_date_only : 1;
    std::uint32_t case_in_partition : 12;
    std::uint32_t words : 20;

    const Word* data() const { return reinterpret_cast<const Word*>(this); }

    template <class Value>
    Value read_word(std::size_t position) const {
        Value value;
        std::memcpy(&value, data() + position, sizeof value);
        return value;
    }

    /// The copy belongs to `new_case`.
    void copy_to(Word* destination, std::size_t new_case) const {
        EventRecord head = *this;
        head.case_in_partition = new_case;
        std::memcpy(destination, &head, sizeof head);
        if (words > header_words) {
            std::memcpy(destination + header_words, this + 1,
                        (words - header_words) * sizeof(Word));
        }
    }
};

template <class Visit>
void for_each_record(std::span<const Word> records, Visit visit) {
    for (std::size_t cursor = 0; cursor < records.size();) {
        const auto& record = reinterpret_cast<const EventRecord&>(records[cursor]);
        cursor += record.words;
        visit(record);
    }
}

struct EventSymbols {
    std::uint32_t resource;
    std::uint32_t lifecycle;
};

/// The word index of each optional field in a record; 0 if the log lacks the field.
struct RecordLayout {
    std::size_t start = 0;    ///< microseconds, or no_time
    std::size_t sorting = 0;  ///< a double that orders events of equal time
    std::size_t symbols = 0;  ///< EventSymbols
    std::size_t fixed_words = EventRecord::header_words;
};

/// Precedes each attribute's text. Absent values are omitted, so a size of 0 marks padding.
struct AttributeHeader {
    std::uint32_t column : 12;
    std::uint32_t size : 20;
};

/// Calls `visit(column, text)` for each attribute that the event has.
template <class Visit>
void for_each_attribute(const EventRecord& record, const RecordLayout& layout, Visit visit) {
    const auto* cursor = reinterpret_cast<const char*>(record.data() + layout.fixed_words);
    const auto* end = reinterpret_cast<const char*>(record.data() + record.words);
    AttributeHeader head{};
    while (end - cursor > static_cast<std::ptrdiff_t>(sizeof head)) {
        std::memcpy(&head, cursor, sizeof head);
        if (head.size == 0) return;
        visit(head.column, std::string_view{cursor + sizeof head, head.size});
        cursor += sizeof head + head.size;
    }
}

}  // namespace knockon::parsing
