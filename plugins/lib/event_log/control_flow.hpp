// Traces as sequences of dense activity indices, over the events that `lifecycle = "auto"` selects.
#pragma once

#include <knockon/archive.hpp>

#include "event_log/lifecycle.hpp"
#include "event_log/variants.hpp"

namespace knockon::event_log {

/// Assigns indices in order of first appearance, which, unlike symbol ids, is deterministic.
class ActivityIndex final {
public:
    Activity intern(Symbol name) {
        if (name.id() >= indices_.size() || indices_[name.id()] == no_index) add(name);
        return indices_[name.id()];
    }

    std::size_t size() const { return names_.size(); }
    Symbol get_name(Activity activity) const { return names_[activity]; }
    std::vector<std::string> get_names() const;

    void state(Archive& archive);

private:
    static constexpr Activity no_index = UINT32_MAX;

    void add(Symbol name);

    std::vector<Activity> indices_;  ///< By symbol id.
    std::vector<Symbol> names_;
};

class ControlFlow final {
public:
    /// Valid until the next call.
    Sequence read_trace(const Traces& log, std::size_t trace);

    /// The event rows of the last result of `read_trace`.
    std::span<const std::uint32_t> get_rows() const { return rows_; }

    ActivityIndex& get_activities() { return activities_; }

private:
    LifecycleClassifier lifecycles_;
    ActivityIndex activities_;
    std::vector<std::uint32_t> rows_;
    std::vector<Activity> sequence_;
};

}  // namespace knockon::event_log
