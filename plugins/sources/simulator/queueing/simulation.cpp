#include "simulation.hpp"

#include <algorithm>
#include <cmath>

namespace knockon::simulator::queueing {

Simulation::Simulation(const Network& network, std::span<const Disruption> disruptions,
                       std::uint64_t seed, std::int64_t case_count)
    : network_{network},
      arrivals_{network, disruptions, seed, case_count},
      stations_(network.stations.size()) {
    for (const Pool& pool : network.pools) {
        PoolState& state = pools_.emplace_back();
        for (std::size_t server = 0; server < pool.server_count; ++server) {
            state.idle_servers.push_back(server);
        }
    }
    for (std::size_t activity = 0; activity < network.stations.size(); ++activity) {
        const Station& station = network.stations[activity];
        if (station.kind != StationKind::server) continue;
        pools_[station.pool].activities.push_back(activity);
    }
    for (const Disruption& disruption : disruptions) {
        if (disruption.kind == DisruptionKind::demand_surge) continue;
        stations_[disruption.activity].disruptions.push_back(disruption);
        if (disruption.kind == DisruptionKind::outage) {
            events_.push({disruption.end, network.stations[disruption.activity].pool});
        }
    }
}

std::optional<Case> Simulation::complete_next_case() {
    if (cases_.empty() && arrivals_.is_empty()) return std::nullopt;
    while (cases_.empty() || cases_.front().pending_count > 0) process_next_event();
    Case completed = std::move(cases_.front().data);
    cases_.pop_front();
    ++first_case_index_;
    return completed;
}

void Simulation::process_next_event() {
    if (events_.empty() ||
        (!arrivals_.is_empty() && arrivals_.get_next_time() < events_.top().time)) {
        now_ = arrivals_.get_next_time();
        cases_.push_back({arrivals_.pop_case()});
        enable_next_visits(first_case_index_ + cases_.size() - 1);
        return;
    }
    const Event event = events_.top();
    events_.pop();
    now_ = event.time;
    if (event.resumed_pool) {
        changed_pools_.push_back(*event.resumed_pool);
    } else {
        complete_visit(event.visit);
    }
    for (; !changed_pools_.empty(); changed_pools_.pop_front()) {
        dispatch_pool(changed_pools_.front());
    }
}

void Simulation::complete_visit(VisitId id) {
    OpenCase& open_case = get_case(id.case_index);
    const bool has_successor =
        --open_case.pending_count == 0 && open_case.next_visit_index < open_case.data.visits.size();
    if (has_successor) {
        Visit& successor = open_case.data.visits[open_case.next_visit_index];
        if (is_buffer_full(successor.activity)) {
            successor.enabling_time = now_;
            open_case.pending_count = 1;
            stations_[successor.activity].blocked_visits.push_back(id);
            return;
        }
        enable_next_visits(id.case_index);
    }
    release_server(id);
}

void Simulation::enable_next_visits(std::uint64_t case_index) {
    OpenCase& open_case = get_case(case_index);
    open_case.pending_count = open_case.data.visits[open_case.next_visit_index].is_fork ? 2 : 1;
    for (int branch = 0; branch < open_case.pending_count; ++branch) {
        const VisitId id{case_index, open_case.next_visit_index++};
        get_visit(id).enabling_time = now_;
        enqueue_visit(id);
    }
}

void Simulation::enqueue_visit(VisitId id) {
    Visit& visit = get_visit(id);
    const Station& station = network_.stations[visit.activity];
    switch (station.kind) {
        case StationKind::server: {
            const bool is_fifo = network_.pools[station.pool].queue_order == QueueOrder::fifo;
            stations_[visit.activity].queue.emplace(is_fifo ? now_ : visit.order_key, id);
            changed_pools_.push_back(station.pool);
            return;
        }
        case StationKind::entry: visit.completion_time = now_; break;
        case StationKind::delay: visit.completion_time = now_ + visit.demand; break;
        case StationKind::batch: {
            const double release_index = std::ceil((now_ - station.phase) / station.mean_duration);
            visit.completion_time =
                std::max(now_, station.phase + release_index * station.mean_duration);
            break;
        }
    }
    visit.start_time = visit.completion_time;
    events_.push({visit.completion_time, std::nullopt, id});
}

void Simulation::release_server(VisitId id) {
    const Visit& visit = get_visit(id);
    const Station& station = network_.stations[visit.activity];
    if (station.kind != StationKind::server) return;
    pools_[station.pool].idle_servers.push_back(visit.server);
    changed_pools_.push_back(station.pool);
}

void Simulation::dispatch_pool(std::size_t pool) {
    while (!pools_[pool].idle_servers.empty()) {
        std::optional<std::size_t> selected;
        for (const std::size_t activity : pools_[pool].activities) {
            const auto& queue = stations_[activity].queue;
            if (queue.empty() || is_stopped(activity)) continue;
            if (!selected || queue.top() < stations_[*selected].queue.top()) selected = activity;
        }
        if (!selected) return;
        start_service(*selected);
    }
}

void Simulation::start_service(std::size_t activity) {
    StationState& station = stations_[activity];
    std::deque<std::size_t>& idle_servers = pools_[network_.stations[activity].pool].idle_servers;
    const VisitId id = station.queue.top().second;
    station.queue.pop();
    Visit& visit = get_visit(id);
    visit.server = idle_servers.front();
    idle_servers.pop_front();
    visit.start_time = now_;
    visit.completion_time = compute_completion_time(activity, visit.demand);
    events_.push({visit.completion_time, std::nullopt, id});

    if (station.blocked_visits.empty()) return;
    const VisitId upstream = station.blocked_visits.front();
    station.blocked_visits.pop_front();
    enqueue_visit({upstream.case_index, get_case(upstream.case_index).next_visit_index++});
    release_server(upstream);
}

bool Simulation::is_stopped(std::size_t activity) {
    std::deque<Disruption>& disruptions = stations_[activity].disruptions;
    while (!disruptions.empty() && disruptions.front().end <= now_) disruptions.pop_front();
    return !disruptions.empty() && disruptions.front().kind == DisruptionKind::outage &&
           disruptions.front().start <= now_;
}

bool Simulation::is_buffer_full(std::size_t activity) const {
    const std::optional<std::size_t>& capacity = network_.stations[activity].buffer_capacity;
    return capacity && stations_[activity].queue.size() >= *capacity;
}

/// Service progresses at rate 1 / `factor` during a slowdown, and at rate 1 otherwise.
double Simulation::compute_completion_time(std::size_t activity, double demand) const {
    double time = now_;
    for (const Disruption& slowdown : stations_[activity].disruptions) {
        if (time + demand <= slowdown.start) break;
        if (slowdown.kind != DisruptionKind::slowdown) continue;
        if (time < slowdown.start) {
            demand -= slowdown.start - time;
            time = slowdown.start;
        }
        const double available_work = (slowdown.end - time) / slowdown.factor;
        if (demand <= available_work) return time + demand * slowdown.factor;
        demand -= available_work;
        time = slowdown.end;
    }
    return time + demand;
}

}  // namespace knockon::simulator::queueing
