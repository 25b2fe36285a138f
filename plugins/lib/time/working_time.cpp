#include "time/working_time.hpp"

#include <cmath>

#include "statistics/quantile.hpp"

namespace knockon::time {

void WorkingTime::add(const Batch& batch) {
    calendar_.add(batch);
    const auto opens = batch.root().column<Time>("open");
    interval_starts_.insert(interval_starts_.end(), opens.begin(), opens.end());
}

Duration WorkingTime::compute_median_working_time(Duration period) const {
    constexpr std::size_t max_sample_size = 200;
    std::vector<Duration> lengths;
    for (const Time open : interval_starts_) {
        if (open + period > interval_starts_.back() || lengths.size() == max_sample_size) break;
        lengths.push_back(calendar_.between(open, open + period));
    }
    return lengths.empty() ? period
                           : std::max(statistics::compute_quantile(lengths, 0.5), Duration{1});
}

text::DurationUnit WorkingTime::select_unit(Seconds length) const {
    text::DurationUnit unit = text::select_duration_unit(length);
    if (calendar_.empty()) return unit;
    const Seconds day = get_day_length();
    if (length >= 2 * day) unit = {"day", day.count()};
    return {"working " + unit.name, unit.seconds};
}

std::string WorkingTime::format_duration(Seconds length) const {
    return text::format_duration(length, select_unit(length));
}

std::string WorkingTime::format_estimate(Seconds length, Seconds margin) const {
    const text::DurationUnit unit = select_unit(length);
    // Digits finer than a tenth of the margin carry no information.
    const double step =
        unit.seconds *
        std::pow(10, std::floor(std::log10(std::max(margin.count() / unit.seconds / 3, 0.1))));
    const auto round = [step](Seconds value) {
        return Seconds{std::max(0.0, std::round(value.count() / step) * step)};
    };
    return text::format_duration(round(length), unit) + " (" +
           text::format_amount(round(length - margin).count() / unit.seconds) + " to " +
           text::format_amount(round(length + margin).count() / unit.seconds) + ')';
}

}  // namespace knockon::time
