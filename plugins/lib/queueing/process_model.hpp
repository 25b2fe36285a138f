// Every activity of a log as a fitted queue, with the routes and resources that connect them.
#pragma once

#include <map>

#include "queueing/queue_model.hpp"

namespace knockon::queueing {

/// What is known of an activity before its instances are binned.
struct ActivityCounts {
    /// The instances that have a predecessor, and so a wait.
    std::int64_t wait_count = 0;
    /// The cases that begin with it.
    std::int64_t entry_count = 0;
};

/// The cases that enter the process at one activity.
struct ArrivalStream {
    std::uint32_t activity = 0;
    TimeGrid grid;
    std::vector<std::uint32_t> counts;
    std::vector<double> expected;
    std::vector<RateAnomaly> surges;
};

struct ProcessModel {
    /// Reads `cases` once. `significance` bounds the probability of any false drop or surge.
    ProcessModel(const CaseSource& cases, std::span<const ActivityCounts> activity_counts,
                 Timeline log_timeline, double significance);

    /// The share of the waits for `activity` that `predecessor` enabled.
    double compute_inflow_share(std::uint32_t predecessor, std::uint32_t activity) const;
    /// Corrected for all the windows of that size in the log.
    double compute_p_value(double z_score, double expected_count) const;

    Timeline timeline;
    /// The times that are tested. It is narrower than the log if that has only the cases that
    /// ended, or began, in some period.
    TimeRange window;
    double median_case_duration = 0;
    double mean_case_duration = 0;
    std::vector<ActivityCounts> counts;
    std::vector<QueueModel> queues;
    /// All activities as one queue.
    QueueModel pooled_queue;
    std::vector<ArrivalStream> arrival_streams;
    /// For each activity, its instances by predecessor, and by resource.
    std::vector<std::map<std::uint32_t, double>> predecessor_counts;
    std::vector<std::map<std::uint32_t, double>> resource_counts;
    std::vector<std::vector<std::uint32_t>> successors;
    /// For each activity, those whose resources also do most of its work.
    std::vector<std::vector<std::uint32_t>> resource_peers;

private:
    std::vector<std::uint32_t> find_resource_peers(std::uint32_t activity) const;
    void allocate_bins();
    void bin_cases(const CaseSource& cases);
    void find_surges(ArrivalStream& stream, double min_z_score) const;

    double test_count_ = 1;
};

}  // namespace knockon::queueing
