#include "stream_silence.hpp"

#include <fmt/core.h>

#include "text/number_text.hpp"
#include "time/time_text.hpp"

namespace knockon::alerts {
namespace {

constexpr Duration min_silence = std::chrono::minutes{1};
constexpr Duration max_silence = std::chrono::days{365};
constexpr std::int64_t min_gap_count = 100;
constexpr std::size_t gap_week_count = 12;

}  // namespace

void StreamSilence::add_event(Time now) {
    if (!last_time_) last_time_ = now;
    const Duration gap = now - *last_time_;
    const bool is_long = gap > min_silence && gap > 3 * total_gap_ / (gap_count_ + 1);
    // Before the weekly profile is known, a gap that has ended is taken for a night or a weekend.
    if (timeout_ || (is_long && clock_.has_weekly_profile())) {
        if (const Time deadline = compute_deadline(); deadline < now) {
            // Gaps within a day are one silence. `check_idle_time` may have reported an earlier
            // start, because the source buffers its last events.
            const std::optional<Time> reported = std::exchange(reported_start_, last_time_);
            if (!reported || *last_time_ - *reported > std::chrono::days{1}) {
                alerts_.push_back(make_silence_alert(deadline));
            }
        }
    }
    if (is_long) record_gap({*last_time_, now});
    last_time_ = now;
    if (gap == Duration{}) return;
    ++gap_count_;
    total_gap_ += gap;
}

void StreamSilence::record_gap(Gap gap) {
    using std::chrono::weeks;
    if (longest_gaps_.empty() ||
        floor<weeks>(gap.first) != floor<weeks>(longest_gaps_.back().first)) {
        longest_gaps_.push_back(gap);
        if (longest_gaps_.size() > gap_week_count) longest_gaps_.pop_front();
    } else if (measure_gap(gap) > measure_gap(longest_gaps_.back())) {
        longest_gaps_.back() = gap;
    }
}

Time StreamSilence::compute_deadline(Duration max_lag) const {
    if (timeout_) return *last_time_ + *timeout_;
    if (gap_count_ < min_gap_count) return Time::max();

    constexpr double mean_gap_factor = 30;
    constexpr double long_gap_factor = 3;
    const double working_share = Seconds{clock_.get_week_seconds()} / std::chrono::weeks{1};
    const double mean_gap =
        working_share * Seconds{total_gap_}.count() / static_cast<double>(gap_count_);
    double seconds = std::max(Seconds{min_silence}.count(), mean_gap_factor * mean_gap);
    // The upper quartile of the weekly maxima, which earlier silences and holidays do not raise.
    std::vector<double> lengths;
    lengths.reserve(longest_gaps_.size());
    for (const Gap& gap : longest_gaps_) lengths.push_back(measure_gap(gap));
    std::ranges::sort(lengths, std::greater{});
    if (!lengths.empty())
        seconds = std::max(seconds, long_gap_factor * lengths[lengths.size() / 4]);

    // A gap that includes inactive hours may continue with up to three holidays.
    constexpr double holiday_week_share = 0.6;
    const Time deadline = clock_.add_scheduled_seconds(*last_time_, seconds, max_silence);
    const Gap gap{*last_time_, deadline + max_lag};
    if (Seconds{gap.second - gap.first - min_silence}.count() < measure_gap(gap)) return deadline;
    return clock_.add_scheduled_seconds(deadline, holiday_week_share * clock_.get_week_seconds(),
                                        max_silence);
}

std::optional<Alert> StreamSilence::check_idle_time(Duration idle_time) {
    if (!last_time_ || reported_start_ == last_time_) return std::nullopt;
    const Time deadline = compute_deadline(std::chrono::hours{1});
    if (*last_time_ + idle_time <= deadline) return std::nullopt;
    reported_start_ = last_time_;
    return make_silence_alert(deadline);
}

Alert StreamSilence::make_silence_alert(Time deadline) const {
    return {.kind = Alert::Kind::silence,
            .time = deadline,
            .text = fmt::format("The stream is silent: no event for {} after {}",
                                text::format_duration(deadline - *last_time_),
                                time::format_iso_time(*last_time_)),
            .start = *last_time_};
}

}  // namespace knockon::alerts
