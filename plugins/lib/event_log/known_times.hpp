// The columns that give a row's position in a stream, where it differs from the row's own times.
#pragma once

#include <knockon/batch.hpp>

namespace knockon::event_log {

/// The column of segments and outliers with the known time: the event time at which a row could
/// first be computed. A stream's rows are in that order. Where it is absent, it equals `end`.
inline constexpr const char* known_column = "known";

/// On a late event: the watermark at its arrival, which is its position in the stream. A source
/// emits late events only if a stage requests this column by name.
inline constexpr const char* late_until_column = "late_until";

/// On a segment or outlier that starts before the watermark's `settled` time: the time that
/// replaces `start` in ordering.
inline constexpr const char* lagged_start_column = "lagged_start";

/// A sparse time column whose absent values are those of a required column.
class TimesWithDefault final {
public:
    TimesWithDefault(Table rows, const char* sparse_name, const char* default_name)
        : defaults_{rows.column<Time>(default_name)} {
        if (rows.find(sparse_name, Type::time) != nullptr) {
            overrides_ = rows.optional<Time>(sparse_name);
        }
    }

    Time operator[](std::size_t row) const {
        return overrides_.has(row) ? overrides_[row] : defaults_[row];
    }

private:
    std::span<const Time> defaults_;
    Values<Time> overrides_;
};

inline TimesWithDefault get_known_times(Table rows) {
    return {rows, known_column, "end"};
}

inline TimesWithDefault get_lagged_starts(Table rows) {
    return {rows, lagged_start_column, "start"};
}

/// The times by which a batch of `types::events()` is ordered.
inline TimesWithDefault get_stream_times(Table events) {
    return {events, late_until_column, "time"};
}

}  // namespace knockon::event_log
