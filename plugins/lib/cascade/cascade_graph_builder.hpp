// Error cascade construction: section 4.2 of the PErrCas paper.
#pragma once

#include <functional>

#include "cascade/active_nodes.hpp"

namespace knockon::cascade {

/// The policy for an outlier that is related to several cascades.
enum class OnMultiple { latest, merge };

/// A cascade that reaches either limit closes although it has active nodes.
struct CascadeLimits {
    std::size_t max_outliers = SIZE_MAX;
    Duration max_duration = Duration::max();
};

inline constexpr CascadeLimits default_stream_limits{100'000, std::chrono::days{365}};

/// All times are working times, which equal event times if there is no calendar.
class CascadeGraphBuilder final {
public:
    struct Listener {
        /// The cascade's last active node has expired. The cascade is destroyed after the call.
        std::function<void(const Cascade&, Time close_time)> on_close;
        /// The number of active cascades with several nodes has changed.
        std::function<void(Time, std::int64_t)> on_active_count;
    };

    CascadeGraphBuilder(const Rule& rule, Duration activity_threshold, OnMultiple on_multiple,
                        Listener listener)
        : rule_{rule},
          threshold_{activity_threshold},
          on_multiple_{on_multiple},
          listener_{std::move(listener)} {}

    /// `start` must not decrease between calls, and `outlier` must outlive its cascade. Returns the
    /// node that `outlier` joined.
    const CascadeNode& add_outlier(const KnockonOutlier& outlier, Time start);

    /// Deactivates the nodes that expire by `now`. No later outlier may start before `now`.
    void advance_to(Time now);

    void set_limits(CascadeLimits limits) { limits_ = limits; }

    /// The member slots of all open cascades.
    MemberSlots get_member_slots();

    /// The next new cascade gets the id `get_last_id() + 1`.
    std::int64_t get_last_id() const { return last_id_; }
    void set_last_id(std::int64_t id) { last_id_ = id; }

private:
    /// Appends the related `nodes` to `related_`. Returns the preferred absorbing node, or null.
    CascadeNode* judge_nodes(const KnockonOutlier& outlier, const std::vector<CascadeNode*>& nodes);
    CascadeNode& join_related(Segment segment, Time start);
    Cascade& merge_cascades(Cascade& a, Cascade& b, Time now);
    CascadeNode& get_or_add_node(Cascade& cascade, Segment segment, Time now);
    Cascade& open_cascade();
    void apply_limits(Cascade& cascade, Time now);
    void close_cascade(const Cascade& cascade, Time close_time);
    void close_limited_cascades();
    void update_active_count(Time now, std::int64_t change);

    const Rule& rule_;
    Duration threshold_;
    OnMultiple on_multiple_;
    Listener listener_;
    CascadeLimits limits_;
    /// The cascades that reached a limit at `limit_time_`. They close when time advances.
    std::vector<std::int64_t> limited_ids_;
    Time limit_time_;

    std::map<std::int64_t, std::unique_ptr<Cascade>> open_cascades_;
    ActiveNodes active_nodes_;
    std::int64_t last_id_ = 0;
    std::int64_t active_count_ = 0;

    std::vector<CascadeNode*> related_;
    std::vector<const KnockonNode*> judged_;
    std::vector<Verdict> verdicts_;
};

}  // namespace knockon::cascade
