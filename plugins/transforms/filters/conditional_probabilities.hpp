// The Matrix Filter of Sani, van Zelst and van der Aalst.
#pragma once

#include "filter.hpp"

namespace knockon::filters {

/// Drops a trace in which an activity, or the trace's end, has a probability below `threshold`
/// given the preceding 1 to `length` activities. The trace's start counts as an activity.
class ConditionalProbabilities final : public Filter {
public:
    ConditionalProbabilities(std::size_t length, double threshold)
        : length_{length}, threshold_{threshold} {}

    void observe(Sequence trace) override;
    void fit() override {}
    void classify_trace(Sequence trace, FilterDecision& decision) override;

private:
    /// A trie node: an n-gram and its count. The empty n-gram has id 0.
    struct NGram {
        std::uint32_t id = 0;
        std::int64_t count = 0;
    };

    /// Fills `padded_trace_` with `trace` between a start and an end marker.
    void pad_trace(Sequence trace);

    std::size_t length_;
    double threshold_;
    boost::unordered_flat_map<std::uint64_t, NGram> ngrams_;  ///< By (prefix id, last activity).
    std::vector<Activity> padded_trace_;
};

}  // namespace knockon::filters
