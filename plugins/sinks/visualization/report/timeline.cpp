#include "report/timeline.hpp"

namespace knockon::visualization {
namespace {

struct ActiveCount {
    Time from;
    std::int64_t active;
};

std::vector<ActiveCount> count_overlaps(std::span<const Period> periods) {
    std::vector<ActiveCount> series;
    for (const Period& period : periods) series.push_back({period.start, 1});
    for (const Period& period : periods) series.push_back({period.end, -1});
    std::ranges::stable_sort(series, {}, &ActiveCount::from);
    for (const auto [previous, point] : series | std::views::pairwise) {
        point.active += previous.active;
    }
    return series;
}

std::vector<ActiveCount> read_active_counts(storage::RowBuffer& activity) {
    std::vector<ActiveCount> series;
    activity.for_each_batch([&](const Batch& batch) {
        const auto times = batch.root().optional<Time>("time");
        const auto counts = batch.root().optional<std::int64_t>("active");
        for (const std::uint32_t row : batch.root().rows()) {
            if (times.has(row)) series.push_back({times[row], counts[row]});
        }
    });
    std::ranges::stable_sort(series, {}, &ActiveCount::from);
    return series;
}

/// Retains the maximum and the last point of each bin, which is about one pixel wide.
std::vector<ActiveCount> downsample(std::vector<ActiveCount> series) {
    constexpr std::size_t bin_count = 1500;
    if (series.size() <= 2 * bin_count) return series;
    const Duration bin_width = (series.back().from - series.front().from) / bin_count + Duration{1};
    std::vector<ActiveCount> retained;
    for (auto first = series.begin(); first != series.end();) {
        const auto last = std::ranges::lower_bound(first, series.end(), first->from + bin_width, {},
                                                   &ActiveCount::from);
        retained.push_back(*std::ranges::max_element(first, last, {}, &ActiveCount::active));
        retained.push_back(last[-1]);
        first = last;
    }
    return retained;
}

}  // namespace

bool is_activity_table(const ReportInputs::Source& source) {
    return source.role == InputRole::table && source.name.ends_with(".activity");
}

void write_active_counts(JsonWriter& json, ReportInputs& inputs, std::span<const Period> periods) {
    const auto sources = inputs.get_sources();
    const auto activity = std::ranges::find_if(sources, is_activity_table);
    const std::vector<ActiveCount> series = downsample(
        activity != sources.end() ? read_active_counts(activity->rows) : count_overlaps(periods));
    json.write_array("active_counts", [&] {
        for (const ActiveCount& count : series) json.write_tuple(count.from, count.active);
    });
}

}  // namespace knockon::visualization
