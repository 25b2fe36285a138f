// What the resources of shared pools worked on, and for how long.
#pragma once

#include "attribution/disruption.hpp"

namespace knockon::disruptions {

/// An activity's work within some interval, relative to its undisturbed work.
struct UsageChange {
    double service_ratio = 1;
    /// Of the logarithms of the service times.
    double service_z_score = 0;
    double throughput_ratio = 1;

    bool has_service_risen() const { return service_ratio >= 1.5 && service_z_score >= 2.5; }
    bool has_workload_risen() const { return service_ratio * throughput_ratio >= 1.1; }
};

/// Without start times, a service lasts from the resource's previous completion, or from the
/// enabling if that is later.
class ResourceUsage final {
public:
    /// Reads `cases` if any activities share resources. The work outside the
    /// candidates is sampled.
    ResourceUsage(const ProcessModel& model, const CaseSource& cases,
                  std::span<const Disruption> candidates);

    UsageChange measure_change(std::uint32_t activity, TimeRange times) const;

    /// Whether service is a large enough part of the duration for the resources to be what the
    /// cases wait for.
    bool is_resource_bound(std::uint32_t activity) const;

private:
    struct Service {
        double end;
        double log_duration;
    };
    struct ActivityServices {
        /// In order of end.
        std::vector<Service> services;
        double baseline_mean = 0;
        double baseline_deviation = 0;
    };

    const ProcessModel& model_;
    std::vector<ActivityServices> activities_;
};

/// The departures within `times` over the mean of the undisturbed bins.
double compute_throughput_ratio(const QueueModel& queue, TimeRange times);

}  // namespace knockon::disruptions
