// The k-way merge of an external sort.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace knockon::storage {

/// Merges sorted runs with a binary heap. The merge is stable: equal keys go by run index.
///
/// A `Run` is a cursor over records or batches. `advance()` moves it to its first or next element
/// and returns false at the end, and `get_key()` returns that element's sort key. An exhausted run
/// is destroyed, which frees its spool.
template <class Run>
class RunMerger final {
public:
    explicit RunMerger(std::vector<Run> runs) : runs_(runs.size()) {
        for (std::size_t index = 0; index < runs.size(); ++index) {
            runs_[index].emplace(std::move(runs[index]));
            advance_run(index);
        }
    }

    bool is_exhausted() const { return heap_.empty(); }

    /// The run whose current element has the smallest key. Requires `!is_exhausted()`.
    const Run& get_min_run() const { return *runs_[heap_.front().second]; }

    /// Advances the run that `get_min_run` returns.
    void advance() {
        std::ranges::pop_heap(heap_, std::greater{});
        const std::size_t index = heap_.back().second;
        heap_.pop_back();
        advance_run(index);
    }

    /// Calls `visit(run)` for each run that is not exhausted, by index. Keys must not change.
    template <class Visit>
    void for_each_run(Visit visit) {
        for (std::optional<Run>& run : runs_) {
            if (run) visit(*run);
        }
    }

private:
    using Key = decltype(std::declval<const Run&>().get_key());

    void advance_run(std::size_t index) {
        if (!runs_[index]->advance()) return runs_[index].reset();
        heap_.emplace_back(runs_[index]->get_key(), index);
        std::ranges::push_heap(heap_, std::greater{});
    }

    std::vector<std::optional<Run>> runs_;
    std::vector<std::pair<Key, std::size_t>> heap_;  ///< (key, run index)
};

}  // namespace knockon::storage
