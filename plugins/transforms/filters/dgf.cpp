#include "dgf.hpp"

#include <algorithm>
#include <cmath>

namespace knockon::filters {

void Dgf::observe(Sequence trace) {
    if (support_) return support_->add_trace(trace, matrix_);
    counts_.add(trace);
}

void Dgf::fit() {
    if (support_) return dissolve_unsupported_blocks();
    set_dependencies(compute_dependencies(counts_, dependency_settings_));
    support_.emplace();
}

void Dgf::dissolve_unsupported_blocks() {
    if (!has_blocks_) return;
    for (Dependency& cell : cells_) {
        const double support = support_->compute_support(matrix_.get_block(cell.from));
        if (support < dependency_settings_.parallel_support) cell.parallel = false;
    }
    matrix_ = DependencyMatrix{cells_};
}

void Dgf::set_dependencies(std::vector<Dependency> cells) {
    cells_ = std::move(cells);
    has_blocks_ = std::ranges::any_of(cells_, &Dependency::parallel);
    matrix_ = DependencyMatrix{cells_};
}

std::optional<RemovalReason> Dgf::classify_event(DgfState& state, Activity activity) const {
    if (state.last_retained) {
        const double dependency = matrix_.get_mixed(*state.last_retained, activity);
        if (dependency < noise_limit) {
            // Equation 7 multiplied out, so that it is also defined for `punish` = 0.
            state.noise_factor *= penalties_.punish + 2 * (1 - penalties_.punish) * dependency;
            return RemovalReason{.reason = "weak dependency",
                                 .predecessor = state.last_retained,
                                 .measure = dependency,
                                 .factor = state.noise_factor};
        }
    }
    state.last_retained = activity;
    if (penalties_.parallel_blocks) extend_parallel_run(state, activity);
    return std::nullopt;
}

void Dgf::extend_parallel_run(DgfState& state, Activity activity) const {
    std::vector<Activity>& run = state.parallel_run;
    const auto block = matrix_.get_block(activity);
    if (!run.empty() && block.id != matrix_.get_block(run.front()).id) close_parallel_run(state);
    if (block.size <= 1) return;
    const auto position = std::ranges::lower_bound(run, activity);
    if (position == run.end() || *position != activity) run.insert(position, activity);
}

void Dgf::close_parallel_run(DgfState& state) const {
    std::vector<Activity>& run = state.parallel_run;
    if (run.empty()) return;
    state.missing_count += matrix_.get_block(run.front()).size - std::ssize(run);
    run.clear();
}

double Dgf::compute_factor(const DgfState& state) const {
    if (state.missing_count == 0) return state.noise_factor;
    return state.noise_factor * std::pow(penalties_.punish, state.missing_count);
}

std::optional<RemovalReason> Dgf::check_abandonment(const DgfState& state) const {
    const double factor = compute_factor(state);
    if (factor >= penalties_.abandon) return std::nullopt;
    const bool is_noisy = state.noise_factor < penalties_.abandon;
    return RemovalReason{.reason = is_noisy ? "too much noise" : "missing parallel events",
                         .factor = factor,
                         .missing = state.missing_count};
}

void Dgf::classify_trace(Sequence trace, FilterDecision& decision) {
    DgfState state;
    for (std::size_t position = 0; position < trace.size(); ++position) {
        if (auto removal = classify_event(state, trace[position])) {
            removal->position = position;
            decision.events.push_back(*removal);
        }
    }
    close_parallel_run(state);
    decision.trace = check_abandonment(state);

    const bool has_noisy_end =
        !decision.events.empty() && decision.events.back().position == trace.size() - 1;
    if (!decision.trace && has_noisy_end && penalties_.drop_noisy_end) {
        decision.trace = {
            .reason = "noisy end", .factor = compute_factor(state), .missing = state.missing_count};
    }
}

}  // namespace knockon::filters
