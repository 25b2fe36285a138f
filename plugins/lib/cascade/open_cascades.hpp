// Builds cascades from ordered outliers, for bounded and unbounded inputs alike.
#pragma once

#include <deque>

#include "cascade/cascade_graph_builder.hpp"
#include "cascade/closed_cascade.hpp"

namespace knockon::cascade {

/// An outlier in an `OutlierStore`, with the keys that a `ReorderBuffer` adds.
struct InputOutlier {
    void transfer_state(Archive& archive, OutlierStore& store) {
        store.transfer_row(archive, outlier);
        archive(known_time, arrival_index);
    }

    const KnockonOutlier* outlier = nullptr;
    Time known_time{};
    std::uint64_t arrival_index = 0;
    /// Replaces the start in ordering. Saved by `ReorderBuffer::transfer_lagged_starts`.
    Time lagged_start{};
};

/// Adds a deterministic closing order and checkpoints to `CascadeGraphBuilder`. Times are working
/// times, and never decrease from one call to the next.
class OpenCascades final {
public:
    struct Options {
        const Rule& rule;
        Duration activity_threshold;
        OnMultiple on_multiple = OnMultiple::latest;
        /// Records the journal that `transfer_state` and `find_min_start` need.
        bool is_resumable = true;
        CascadeLimits limits{};
    };

    /// Called in order of `close_time`, then of id. The members are valid until the store's next
    /// compaction.
    using OnClose = std::function<void(ClosedCascade cascade, Time close_time)>;
    using OnActiveCount = std::function<void(Time time, std::int64_t active_count)>;

    OpenCascades(const Options& options, OnClose on_close, OnActiveCount on_active_count = {});
    OpenCascades(const OpenCascades&) = delete;
    OpenCascades& operator=(const OpenCascades&) = delete;

    /// Returns the node that the outlier joined.
    const CascadeNode& add_outlier(const InputOutlier& input, Time time);

    /// Closes the cascades whose nodes are all inactive at `time`.
    void advance_to(Time time);

    /// Drops every pointer to a closed outlier, and returns the slots of the remaining pointers.
    MemberSlots prepare_compaction();

    /// The start of the earliest added outlier of an open cascade; `Time::max()` if none is open.
    Time find_min_start() const;

    /// Saves the journal, or restores the open cascades by replaying it. Replay is exact because
    /// an open cascade's graph does not depend on the outliers of closed ones.
    void transfer_state(Archive& archive, OutlierStore& store);

private:
    /// One call of `add_outlier`.
    struct JournalEntry {
        bool is_closed() const { return StoredOutlier::downcast(input.outlier).is_closed; }

        InputOutlier input;
        Time time;
        std::int64_t last_id = 0;  ///< The builder's, before the call.
    };

    void trim_journal(const ClosedCascade& cascade);

    Options options_;
    OnClose on_close_;
    OnActiveCount on_active_count_;
    CascadeGraphBuilder builder_;
    Time time_ = Time::min();
    std::vector<std::pair<Time, ClosedCascade>> newly_closed_;
    std::deque<JournalEntry> journal_;  // The first entry is open; later ones may be closed.
    bool is_replaying_ = false;
};

}  // namespace knockon::cascade
