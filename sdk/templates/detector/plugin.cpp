// knockon/detector.hpp lists the methods of a detector.
#include <knockon/detector.hpp>

namespace {

/// Flags a duration above `factor` times the mean of its segment's earlier durations.
class MeanRatio final {
public:
    struct Options {
        double factor = 3;

        void declare(knockon::OptionList& list) {
            list.add("factor", factor, "Minimum ratio of a duration to the mean").above(1);
        }
    };

    explicit MeanRatio(const Options& options) : factor_{options.factor} {}

    std::optional<knockon::Anomaly> score(const knockon::Wait& wait) {
        auto& [count, total] = totals_[wait.segment];
        const knockon::Seconds mean = count > 0 ? total / count : knockon::Seconds{0};
        count += 1;
        total += wait.length;
        if (mean.count() <= 0 || wait.length <= factor_ * mean) return std::nullopt;
        return knockon::Anomaly{.score = wait.length / mean, .usual = mean};
    }

    /// Lists the members that a checkpoint saves.
    void state(knockon::Archive& archive) { archive(totals_); }

private:
    double factor_;
    knockon::PerSegment<std::pair<std::int64_t, knockon::Seconds>> totals_;
};

}  // namespace

KNOCKON_PLUGIN("@NAME@", knockon::detector<MeanRatio>("@NAME@", "Flags multiples of the mean"))
