// The disruptions and conditions that `findings` reads, and the outliers that they account for.
#pragma once

#include <knockon/batch.hpp>
#include <map>
#include <unordered_map>
#include <vector>

namespace knockon::findings {

/// A row of `schemas::get_disruptions_type`, which defines the members.
struct Disruption {
    struct Effect {
        Symbol activity;
        std::string mechanism;
        Symbol parent;
        Symbol from;
        std::int64_t case_count = 0;
        Seconds excess{};
        Seconds usual{};
        Time start;
        Time end;
    };

    /// A condition is no disruption, and its id is not listed in a finding.
    bool is_condition() const { return kind == "closure" || is_lasting(); }
    bool is_lasting() const { return kind == "batch" || kind == "change"; }

    std::int64_t id = 0;
    std::string kind;
    Symbol activity;
    bool is_process_wide = false;
    bool is_ongoing = false;
    Time start;
    Time end;
    std::int64_t case_count = 0;
    std::int64_t arrival_count = 0;
    std::optional<double> p_value;
    std::optional<double> rate_ratio;
    Seconds excess{};
    Seconds excess_high{};
    std::optional<double> service_excess;
    std::optional<std::int64_t> run_count;
    std::optional<double> median_before;
    std::optional<double> median_after;
    std::vector<Effect> effects;
};

class DisruptionSet final {
public:
    /// Takes a batch of `schemas::get_disruptions_type()`.
    void add(const Batch& batch);
    /// Ends the adding.
    void build_index();

    const std::vector<Disruption>& get_disruptions() const { return disruptions_; }

    /// The disruption in whose effect a wait for `activity` ended at `end`; the latest to begin, if
    /// there are several. A lasting condition comes last. Null if there is none.
    const Disruption* find_cause(Symbol activity, Time end) const;

    /// Near 0 if the activity is a pure delay; see `queueing::compute_serial_correlation`.
    double get_serial_correlation(Symbol activity) const;
    Seconds get_median_case_duration() const { return median_case_duration_; }
    /// Present if the log holds only the cases that ended after it.
    std::optional<Time> get_first_tested_time() const { return first_tested_time_; }

private:
    /// The cause of each time from a key up to the next key.
    using Coverage = std::map<Time, const Disruption*>;

    std::vector<Disruption> disruptions_;
    std::unordered_map<Symbol, Coverage> coverage_by_activity_;
    std::unordered_map<Symbol, double> serial_correlations_;
    Seconds median_case_duration_{};
    std::optional<Time> first_tested_time_;
};

}  // namespace knockon::findings
