// A baseline of durations, fitted to an exponentially time-biased reservoir sample.
#pragma once

#include <bit>
#include <knockon/archive.hpp>

#include "statistics/burst_test.hpp"

namespace knockon::statistics {

struct BaselineOptions {
    std::uint32_t warmup = 30;
    Duration half_life = std::chrono::days{90};

    template <class List>
    void declare(List& list) {
        list.add("warmup", warmup, "The minimum number of durations in a baseline").at_least(10);
        list.add("half_life", half_life,
                 "The age at which a duration has half its weight in a baseline")
            .above(0);
    }
};

/// Saves or restores a trivially copyable object as its bytes.
template <class T>
void transfer_bytes(Archive& archive, std::optional<T>& object) {
    using Bytes = std::array<char, sizeof(T)>;
    std::optional<Bytes> bytes;
    if (object) bytes = std::bit_cast<Bytes>(*object);
    archive(bytes);
    if (bytes) object = std::bit_cast<T>(*bytes);
}

/// The lag-1 autocorrelation of a binary series, with exponential forgetting.
class SerialCorrelation final {
public:
    void add(bool value);

    /// The effective sample size over the actual one, in (0, 1]. It is 1 for a weak correlation.
    double compute_effective_share() const;

    void state(Archive& archive) { archive(weight_, true_weight_, pair_weight_, previous_); }

private:
    double weight_ = 0;
    double true_weight_ = 0;
    double pair_weight_ = 0;  ///< Of consecutive true values.
    bool previous_ = false;
};

class RunningBaseline final {
public:
    /// `now` must not decrease between calls.
    void add(Time start, Time end, Time now, const BaselineOptions& options);

    /// Whether half of the sample is newer than the scale, or the clock revision has changed.
    bool is_stale(std::uint32_t clock_revision) const {
        return 2 * new_entry_count_ >= sample_.size() || !has_clock_revision(clock_revision);
    }

    bool has_clock_revision(std::uint32_t revision) const { return revision == clock_revision_; }

    /// Whether the insertions since the last fit are at least the sample size.
    bool is_fully_replaced() const { return new_entry_count_ >= sample_.size(); }

    /// Refits the scale if the sample has `options.warmup` entries. `measure_duration(start, end)`
    /// returns seconds.
    template <class MeasureDuration>
    void refit_scale(const BaselineOptions& options, std::uint32_t clock_revision,
                     MeasureDuration measure_duration) {
        if (sample_.size() < options.warmup) return;
        std::vector<double> durations;
        durations.reserve(sample_.size());
        for (const auto& [start, end] : sample_) durations.push_back(measure_duration(start, end));
        scale_.emplace(std::move(durations));
        new_entry_count_ = 0;
        clock_revision_ = clock_revision;
    }

    const std::optional<DurationScale>& get_scale() const { return scale_; }

    std::size_t get_sample_size() const { return sample_.size(); }

    /// Extrapolates the recent rate to a year. The result is at least the sample size.
    double estimate_annual_count() const;

    void state(Archive& archive);

private:
    std::uint64_t draw_random();
    void decay_weights(Time now, Seconds half_life);

    std::vector<std::pair<Time, Time>> sample_;
    std::size_t new_entry_count_ = 0;
    double weight_ = 0;            ///< The exponentially decayed entry count.
    double weighted_seconds_ = 0;  ///< The observation time, with the same decay.
    Time last_decay_time_;
    std::uint64_t draw_count_ = 0;
    std::uint32_t clock_revision_ = 0;
    std::optional<DurationScale> scale_;
};

}  // namespace knockon::statistics
