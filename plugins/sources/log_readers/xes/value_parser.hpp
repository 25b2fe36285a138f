// Filters attributes by key, and parses their values as numbers and times.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "time/time_parser.hpp"
#include "xes/fragment.hpp"

namespace knockon::log_readers::xes {

/// The set of attribute keys to retain.
class KeyFilter final {
public:
    void add(std::string_view key) {
        keys_.emplace_back(key);
        lengths_ |= get_length_bit(key);
    }

    /// Selects every key, and with `nested` also the nested attributes.
    void add_all(bool nested) {
        all_ = true;
        nested_ = nested;
    }

    [[gnu::always_inline]] bool contains(std::string_view key) const {
        if (all_ || (lengths_ & get_length_bit(key)) == 0) return all_;
        for (const std::string& selected_key : keys_) {
            if (are_keys_equal(selected_key, key)) return true;
        }
        return false;
    }

    bool includes_nested() const { return nested_; }

private:
    static std::uint64_t get_length_bit(std::string_view key) {
        return std::uint64_t{1} << key.size() % 64;
    }

    std::vector<std::string> keys_;
    std::uint64_t lengths_ = 0;  // bit mask of key lengths; rejects most keys early
    bool all_ = false;
    bool nested_ = false;
};

/// Not thread-safe: each thread needs its own copy.
class ValueParser final {
public:
    /// The attributes in `time_keys` are parsed as times in `time_format`, regardless of their tag.
    ValueParser(const std::vector<std::string>& time_keys, std::string_view time_format,
                const std::string& zone);

    /// Only writes `value`: another core owns its cache line, so a read would stall.
    [[gnu::always_inline]] void parse_into(Value& value, Tag tag, std::string_view key,
                                           std::string_view text) {
        const bool is_event_time = text.data() != nullptr && time_keys_.contains(key);
        const Tag type = is_event_time ? Tag::date : tag;
        value.key = key;
        value.text = text;
        value.type = type;
        value.parsed = text.data() != nullptr && (type == Tag::string || type == Tag::id ||
                                                  parse(type, is_event_time, text, value));
    }

private:
    /// Sets the value's `text` and `number`. Returns whether the text is of that type.
    bool parse(Tag type, bool is_event_time, std::string_view text, Value& value);

    KeyFilter time_keys_;
    time::TimeParser event_times_;
    time::TimeParser other_times_;
};

}  // namespace knockon::log_readers::xes
