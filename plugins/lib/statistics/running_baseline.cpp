#include "statistics/running_baseline.hpp"

#include <cmath>

#include "statistics/splitmix64.hpp"

namespace knockon::statistics {

void SerialCorrelation::add(bool value) {
    constexpr double decay_factor = 0.9995;
    weight_ = weight_ * decay_factor + 1;
    true_weight_ = true_weight_ * decay_factor + (value ? 1 : 0);
    pair_weight_ = pair_weight_ * decay_factor + (value && previous_ ? 1 : 0);
    previous_ = value;
}

double SerialCorrelation::compute_effective_share() const {
    constexpr double min_weight = 10;
    constexpr double min_correlation = 0.08;
    constexpr double min_share = 0.1;
    if (std::min(true_weight_, weight_ - true_weight_) < min_weight) return 1;
    const double mean = true_weight_ / weight_;
    const double correlation = (pair_weight_ / weight_ - mean * mean) / (mean * (1 - mean));
    if (correlation < min_correlation) return 1;
    // A queue's long durations persist longer than its median ones, so the AR(1) share is raised to
    // a power, which is calibrated on simulated queueing networks.
    constexpr double exponent = 4;
    return std::max(std::pow((1 - correlation) / (1 + correlation), exponent), min_share);
}

// Reservoir sampling with an exponentially decaying count.
void RunningBaseline::add(Time start, Time end, Time now, const BaselineOptions& options) {
    constexpr std::size_t max_sample_size = 1000;
    if (sample_.empty()) last_decay_time_ = now;
    if (now - last_decay_time_ > options.half_life / 1024) decay_weights(now, options.half_life);
    weight_ += 1;

    const auto weight = static_cast<std::size_t>(weight_);
    if (sample_.size() < std::max<std::size_t>(std::min(weight, max_sample_size), options.warmup)) {
        sample_.emplace_back(start, end);
        ++new_entry_count_;
        return;
    }
    const std::size_t index = __uint128_t{draw_random()} * std::max(weight, sample_.size()) >> 64;
    if (index >= sample_.size()) return;
    sample_[index] = {start, end};
    ++new_entry_count_;
}

void RunningBaseline::decay_weights(Time now, Seconds half_life) {
    const Seconds elapsed = now - std::exchange(last_decay_time_, now);
    const double factor = std::exp2(-elapsed / half_life);
    weight_ *= factor;
    weighted_seconds_ =
        weighted_seconds_ * factor + (1 - factor) * half_life.count() / std::log(2.0);
}

double RunningBaseline::estimate_annual_count() const {
    const double day = Seconds{std::chrono::days{1}}.count();
    return std::max(365 * day * weight_ / std::max(weighted_seconds_, day),
                    static_cast<double>(sample_.size()));
}

std::uint64_t RunningBaseline::draw_random() {
    return compute_splitmix64(0, ++draw_count_);
}

void RunningBaseline::state(Archive& archive) {
    archive(sample_, new_entry_count_, weight_, weighted_seconds_, last_decay_time_, draw_count_,
            clock_revision_);
    transfer_bytes(archive, scale_);
}

}  // namespace knockon::statistics
