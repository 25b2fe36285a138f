// Provisional cascades, built from outliers in order of their known time. An alert's `incident` is
// the id of one; it is unrelated to the incidents of the `analyze` pipeline.
#pragma once

#include "alert.hpp"
#include "cascade/reorder_buffer.hpp"

namespace knockon::alerts {

class ProvisionalCascades final {
public:
    struct Options {
        Duration activity_threshold = std::chrono::days{7};
        Rule rule{"shared_activity"};
        double growth = 4;
    };

    /// Appends its alerts to `alerts`. `options` and `alerts` must outlive this object.
    ProvisionalCascades(const Options& options, std::span<const KnockonNeed> rule_columns,
                        std::vector<Alert>& alerts);

    void add(const Batch& outliers) { reorder_buffer_.add(outliers, cascades_); }

    /// Every outlier whose known time is before `now` must have been added.
    void advance_to(Time now);

    /// Closes all open cascades, at the later of `end` and the last known time.
    void finish(Time end);

    void state(Archive& archive);

private:
    struct LastAlertState {
        std::size_t node_count = 0;
        std::int64_t outlier_count = 0;

        void state(Archive& archive) { archive(node_count, outlier_count); }
    };

    /// Adds the outliers with the minimum known time, and emits at most one alert for each cascade.
    void add_next_outliers();
    void emit_growth_alert(const cascade::Cascade& cascade, Time time);
    void emit_close_alert(const cascade::ClosedCascade& cascade, Time time);

    const Options& options_;
    std::vector<Alert>& alerts_;
    cascade::OutlierStore store_;
    cascade::ReorderBuffer reorder_buffer_{store_, cascade::ReorderBuffer::Order::known_time};
    cascade::OpenCascades cascades_;
    std::map<std::int64_t, LastAlertState> last_alerts_;
    std::optional<Time> input_end_time_;
};

}  // namespace knockon::alerts
