// Writes the outputs of `simulate` for the queueing model.
#pragma once

#include <knockon/context.hpp>
#include <knockon/types.hpp>

#include "simulation.hpp"
#include "working_clock.hpp"

namespace knockon::simulator::queueing {

class QueueingSource final {
public:
    /// Throws std::invalid_argument if `settings` are infeasible.
    QueueingSource(const Settings& settings, WorkingClock clock, Context context);
    QueueingSource(const QueueingSource&) = delete;
    QueueingSource& operator=(const QueueingSource&) = delete;

    void start();
    bool pull();

private:
    void append_case(Case completed);
    void emit_events();
    void emit_disruptions() const;

    Context context_;
    Settings settings_;
    WorkingClock clock_;
    Network network_;
    std::vector<Disruption> disruptions_;
    Simulation simulation_;
    std::vector<Symbol> activities_;
    /// By pool and server.
    std::vector<std::vector<Symbol>> resources_;

    std::int64_t emitted_case_count_ = 0;
    std::int64_t base_case_count_ = 0;
    std::vector<std::uint32_t> trace_lengths_;
    std::vector<Visit> visits_;
    BatchBuilder output_batch_{types::log()};
};

}  // namespace knockon::simulator::queueing
