// Per-case state of a stream, and the criteria for evicting it.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <knockon/archive.hpp>

#include "event_log/lifecycle.hpp"

namespace knockon::event_log {

/// Decides when a case has ended. A later event with the same id starts a new case.
class CaseEndCriteria final {
public:
    CaseEndCriteria(Duration timeout, std::span<const std::string> end_activities)
        : timeout_{timeout} {
        for (const std::string& name : end_activities) end_activities_.emplace_back(name);
    }

    Duration get_timeout() const { return timeout_; }
    bool has_timed_out(Time last_event_time, Time now) const {
        return now - last_event_time > timeout_;
    }

    bool is_end_event(Symbol activity, Transition transition) const {
        return is_completion(transition) && std::ranges::contains(end_activities_, activity);
    }

private:
    Duration timeout_;
    std::vector<Symbol> end_activities_;
};

/// A T for each case that has not timed out. Events arrive in time order, so the time of an
/// eviction affects only memory usage.
template <class T>
class OpenCases final {
public:
    explicit OpenCases(CaseEndCriteria end_criteria) : end_criteria_{std::move(end_criteria)} {}

    const CaseEndCriteria& get_end_criteria() const { return end_criteria_; }

    /// Returns the state of case `id`, value-initialized for a new case. Valid until the next call.
    T& record_event(std::string_view id, Time time) {
        if (cases_.size() >= eviction_threshold_) evict_timed_out(time);
        auto found = cases_.find(id);
        if (found == cases_.end()) {
            found = cases_.try_emplace(std::string{id}).first;
        } else if (end_criteria_.has_timed_out(found->second.last_event_time, time)) {
            found->second = {};
            ++timeout_count_;
        }
        found->second.last_event_time = time;
        return found->second.value;
    }

    /// May return a case that has timed out but is not yet evicted.
    T* find(std::string_view id) {
        const auto found = cases_.find(id);
        return found != cases_.end() ? &found->second.value : nullptr;
    }

    template <class Visit>
    void for_each_case(Visit visit) {
        for (auto& [id, entry] : cases_) visit(id, entry.value);
    }

    void erase(std::string_view id) { cases_.erase(id); }

    void evict_timed_out(Time now) {
        timeout_count_ += erase_if(cases_, [&](const auto& entry) {
            return end_criteria_.has_timed_out(entry.second.last_event_time, now);
        });
        eviction_threshold_ = cases_.size() + cases_.size() / 4 + 1000;
    }

    /// Evicts the least recently active cases beyond about `max_count`, except those with an event
    /// since `min_time`. Returns their number.
    std::size_t evict_least_recent(std::size_t max_count, Time min_time) {
        if (cases_.size() <= max_count) return 0;
        std::vector<Time> times;
        times.reserve(cases_.size());
        for (const auto& [id, entry] : cases_) times.push_back(entry.last_event_time);
        const auto oldest_retained = times.end() - static_cast<std::ptrdiff_t>(max_count);
        std::ranges::nth_element(times, oldest_retained);
        const Time cutoff = std::min(*oldest_retained, min_time);
        return erase_if(cases_,
                        [&](const auto& entry) { return entry.second.last_event_time < cutoff; });
    }

    /// The number of cases found timed out since the last call.
    std::int64_t take_timeout_count() { return std::exchange(timeout_count_, 0); }

    void state(Archive& archive) { archive(cases_); }

private:
    struct Entry {
        Time last_event_time;
        T value{};

        void state(Archive& archive) { archive(last_event_time, value); }
    };

    struct IdHash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    CaseEndCriteria end_criteria_;
    boost::unordered_flat_map<std::string, Entry, IdHash, std::equal_to<>> cases_;
    std::size_t eviction_threshold_ = 0;
    std::int64_t timeout_count_ = 0;
};

}  // namespace knockon::event_log
