// The discrete-event simulation of a queueing network.
#pragma once

#include <compare>
#include <deque>
#include <queue>

#include "arrivals.hpp"

namespace knockon::simulator::queueing {

/// Holds only the cases from the oldest incomplete one onward.
///
/// An outage prevents new services of its activity; those in progress complete. A full buffer
/// blocks after service: the upstream activity completes, but the case keeps its server.
class Simulation final {
public:
    /// `network` must outlive this object. `disruptions` must be sorted by start.
    Simulation(const Network& network, std::span<const Disruption> disruptions, std::uint64_t seed,
               std::int64_t case_count);

    /// Returns the next case in order of arrival once it is complete, or nothing after the last.
    std::optional<Case> complete_next_case();

private:
    template <class T>
    using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

    struct VisitId {
        std::uint64_t case_index = 0;
        std::size_t visit_index = 0;

        auto operator<=>(const VisitId&) const = default;
    };

    /// Totally ordered, so that the result does not depend on the heap implementation.
    struct Event {
        double time = 0;
        /// Set for the end of an outage; otherwise the event is the completion of `visit`.
        std::optional<std::size_t> resumed_pool;
        VisitId visit;

        auto operator<=>(const Event&) const = default;
    };

    struct OpenCase {
        Case data;
        std::size_t next_visit_index = 0;
        /// The number of enabled visits that are incomplete; 0 once the case is complete.
        int pending_count = 0;
    };

    struct StationState {
        MinHeap<std::pair<double, VisitId>> queue;
        /// Completed upstream visits that hold their servers until `queue` has capacity.
        std::deque<VisitId> blocked_visits;
        /// The outages and slowdowns that have not ended, sorted by start.
        std::deque<Disruption> disruptions;
    };

    struct PoolState {
        std::vector<std::size_t> activities;
        /// The longest idle first.
        std::deque<std::size_t> idle_servers;
    };

    OpenCase& get_case(std::uint64_t index) { return cases_[index - first_case_index_]; }
    Visit& get_visit(VisitId id) { return get_case(id.case_index).data.visits[id.visit_index]; }

    void process_next_event();
    void complete_visit(VisitId id);
    void enable_next_visits(std::uint64_t case_index);
    void enqueue_visit(VisitId id);
    void release_server(VisitId id);
    void dispatch_pool(std::size_t pool);
    void start_service(std::size_t activity);
    bool is_stopped(std::size_t activity);
    bool is_buffer_full(std::size_t activity) const;
    double compute_completion_time(std::size_t activity, double demand) const;

    const Network& network_;
    Arrivals arrivals_;
    std::vector<StationState> stations_;
    std::vector<PoolState> pools_;
    /// The pools whose queues or idle servers the current event has changed.
    std::deque<std::size_t> changed_pools_;
    MinHeap<Event> events_;
    std::deque<OpenCase> cases_;
    std::uint64_t first_case_index_ = 0;
    double now_ = 0;
};

}  // namespace knockon::simulator::queueing
