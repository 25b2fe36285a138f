#include "attribution/resource_usage.hpp"

#include "attribution/interval_index.hpp"

namespace knockon::disruptions {
namespace {

/// The instances of the activities that share resources: all within the candidates'
/// times, as far as the size limit allows, and those of evenly spaced blocks of time.
std::vector<InstanceRecord> collect_shared_work(const ProcessModel& model, const CaseSource& cases,
                                                std::span<const Disruption> candidates) {
    constexpr double baseline_size = 200'000;
    constexpr double max_interval_size = 2000;
    constexpr double block_count = 512;

    std::vector<std::uint8_t> is_shared(model.queues.size());
    for (const auto [activity, peers] : std::views::enumerate(model.resource_peers)) {
        for (const std::uint32_t peer : peers) is_shared[activity] = is_shared[peer] = 1;
    }
    if (!std::ranges::contains(is_shared, 1)) return {};

    IntervalIndex<bool> intervals;
    for (const Disruption& candidate : candidates) {
        if (candidate.activity == no_index || candidate.kind == Kind::demand_surge) continue;
        if (!is_shared[candidate.activity]) continue;
        const QueueSeries& series = model.queues[candidate.activity].series;
        const double count = series.grid.find_bins(candidate.times).sum(series.departures);
        const double length =
            candidate.times.get_length() * std::min(1.0, max_interval_size / (count + 1));
        intervals.add({candidate.times.begin, candidate.times.begin + length}, true);
    }
    intervals.sort();

    double shared_count = 0;
    for (const auto [counts, shared] : std::views::zip(model.counts, is_shared)) {
        shared_count += shared * counts.wait_count;
    }
    const auto block_stride = static_cast<std::int64_t>(shared_count / baseline_size) + 1;
    const TimeRange log = model.timeline.range;
    std::vector<InstanceRecord> work;
    cases([&](std::span<const InstanceRecord> instances) {
        for (const InstanceRecord& instance : instances) {
            if (!is_shared[instance.activity] || instance.resource == no_index ||
                instance.is_censored())
                continue;
            const auto block = static_cast<std::int64_t>((instance.end - log.begin) /
                                                         log.get_length() * block_count);
            bool is_selected = block % block_stride == 0;
            if (!is_selected)
                intervals.visit_overlaps({instance.end, instance.end},
                                         [&](bool) { is_selected = true; });
            if (is_selected) work.push_back(instance);
        }
    });
    return work;
}

}  // namespace

ResourceUsage::ResourceUsage(const ProcessModel& model, const CaseSource& cases,
                             std::span<const Disruption> candidates)
    : model_{model}, activities_(model.queues.size()) {
    std::vector<InstanceRecord> work = collect_shared_work(model, cases, candidates);
    std::ranges::sort(work, {}, [](const InstanceRecord& instance) {
        return std::tuple{instance.resource, instance.end, instance.enabled, instance.case_hash};
    });
    for (const auto& [previous, instance] : std::views::pairwise(work)) {
        if (previous.resource != instance.resource) continue;
        const double duration = instance.service >= 0
                                    ? instance.service
                                    : instance.end - std::max(previous.end, instance.enabled);
        if (duration > 0)
            activities_[instance.activity].services.push_back({instance.end, std::log(duration)});
    }

    for (const auto& [activity, queue] : std::views::zip(activities_, model.queues)) {
        std::ranges::sort(activity.services, {}, [](Service service) {
            return std::pair{service.end, service.log_duration};
        });
        double count = 0;
        double sum = 0;
        double square_sum = 0;
        for (const auto [end, log_duration] : activity.services) {
            if (queue.excluded[queue.series.grid.find_bin(end)]) continue;
            ++count;
            sum += log_duration;
            square_sum += log_duration * log_duration;
        }
        if (count < 2) continue;
        activity.baseline_mean = sum / count;
        activity.baseline_deviation =
            std::sqrt(std::max(0.0, (square_sum - sum * sum / count) / (count - 1)));
    }
}

UsageChange ResourceUsage::measure_change(std::uint32_t activity, TimeRange times) const {
    constexpr std::ptrdiff_t min_service_count = 3;
    constexpr double min_deviation = 0.01;
    UsageChange change{.throughput_ratio =
                           compute_throughput_ratio(model_.queues[activity], times)};
    const auto& [services, baseline_mean, baseline_deviation] = activities_[activity];
    const std::ranges::subrange within{
        std::ranges::upper_bound(services, times.begin, {}, &Service::end),
        std::ranges::lower_bound(services, times.end, {}, &Service::end)};
    const std::ptrdiff_t count = within.end() - within.begin();
    if (count < min_service_count) return change;

    double sum = 0;
    for (const Service& service : within) sum += service.log_duration - baseline_mean;
    change.service_ratio = std::exp(sum / count);
    change.service_z_score = sum / std::sqrt(count) / std::max(baseline_deviation, min_deviation);
    return change;
}

bool ResourceUsage::is_resource_bound(std::uint32_t activity) const {
    constexpr double min_service_share = 0.03;
    const ActivityServices& own = activities_[activity];
    return !own.services.empty() &&
           std::exp(own.baseline_mean) >=
               min_service_share * model_.queues[activity].excess.get_mean_duration();
}

double compute_throughput_ratio(const QueueModel& queue, TimeRange times) {
    const BinRange bins = queue.series.grid.find_bins(times);
    return bins.sum(queue.series.departures) / std::max(bins.size() * queue.mean_throughput, 1e-9);
}

}  // namespace knockon::disruptions
