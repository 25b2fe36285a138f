// Disruptions as rows of `schemas::get_disruptions_type()`.
#pragma once

#include "attribution/disruption.hpp"
#include "instance_store.hpp"

namespace knockon::disruptions {

class DisruptionWriter final {
public:
    DisruptionWriter(const ProcessModel& model, const InstanceStore& store,
                     const Calendar& calendar)
        : model_{model}, store_{store}, calendar_{calendar} {}

    void write_header(BatchBuilder& out) const;
    void write_disruption(const Disruption& disruption, BatchBuilder& out) const;

    /// Where the working clock stands still, a beginning is the latest moment with that reading.
    Time to_begin_time(double reading) const;
    /// And an end is the earliest.
    Time to_end_time(double reading) const;

private:
    void write_times(TableBuilder::Row row, TimeRange times) const;
    std::vector<Symbol> list_resources(const Disruption& disruption) const;

    const ProcessModel& model_;
    const InstanceStore& store_;
    const Calendar& calendar_;
};

}  // namespace knockon::disruptions
