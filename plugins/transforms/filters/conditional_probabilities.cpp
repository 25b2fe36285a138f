#include "conditional_probabilities.hpp"

#include <algorithm>
#include <limits>

namespace knockon::filters {
namespace {

constexpr Activity trace_start = std::numeric_limits<Activity>::max();
constexpr Activity trace_end = trace_start - 1;

}  // namespace

void ConditionalProbabilities::pad_trace(Sequence trace) {
    padded_trace_.assign(1, trace_start);
    padded_trace_.append_range(trace);
    padded_trace_.push_back(trace_end);
}

void ConditionalProbabilities::observe(Sequence trace) {
    pad_trace(trace);
    for (std::size_t first = 0; first + 1 < padded_trace_.size(); ++first) {
        std::uint32_t prefix_id = 0;
        for (std::size_t last = first; last < padded_trace_.size() && last <= first + length_;
             ++last) {
            const NGram new_ngram{static_cast<std::uint32_t>(ngrams_.size() + 1)};
            const auto key = event_log::make_pair_key(prefix_id, padded_trace_[last]);
            NGram& ngram = ngrams_.try_emplace(key, new_ngram).first->second;
            ++ngram.count;
            prefix_id = ngram.id;
        }
    }
}

void ConditionalProbabilities::classify_trace(Sequence trace, FilterDecision& decision) {
    pad_trace(trace);
    for (std::size_t first = 0; first + 1 < padded_trace_.size(); ++first) {
        NGram prefix = ngrams_.at(event_log::make_pair_key(0, padded_trace_[first]));
        for (std::size_t last = first + 1; last < padded_trace_.size() && last <= first + length_;
             ++last) {
            const NGram ngram =
                ngrams_.at(event_log::make_pair_key(prefix.id, padded_trace_[last]));
            const double probability = static_cast<double>(ngram.count) / prefix.count;
            prefix = ngram;
            if (probability >= threshold_) continue;

            decision.trace = {.reason = "unlikely end", .measure = probability};
            if (padded_trace_[last - 1] != trace_start) {
                decision.trace->predecessor = padded_trace_[last - 1];
            }
            if (padded_trace_[last] != trace_end) {
                decision.trace->reason = "unlikely step";
                decision.trace->position = last - 1;
            }
            return;
        }
    }
}

}  // namespace knockon::filters
