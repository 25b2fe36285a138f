// The order in which the segmenter emits segments for a stream of the same events.
#pragma once

#include "event_log/known_times.hpp"

namespace knockon::segmenter {

/// Keys for `SortedRows`: the known time, then the case.
class EndTimeOrder final {
public:
    explicit EndTimeOrder(const Batch& segments)
        : times_{event_log::get_known_times(segments.root())},
          cases_{segments.root().column<Text>("case")} {}

    std::tuple<Time, Text> operator()(std::uint32_t row) const {
        return {times_[row], cases_[row]};
    }

private:
    event_log::TimesWithDefault times_;
    std::span<const Text> cases_;
};

}  // namespace knockon::segmenter
