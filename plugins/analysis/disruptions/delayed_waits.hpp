// Lists the waits that each disruption delayed.
#pragma once

#include "instance_store.hpp"

namespace knockon::disruptions {

/// Emits, as `schemas::get_delayed_waits_type()`, each wait that ended within an effect and took
/// longer than the baseline's mean. Where effects overlap, it goes to the one that began last.
void emit_delayed_waits(const ProcessModel& model, std::span<const Disruption> disruptions,
                        InstanceStore& store, Context context, std::size_t output);

}  // namespace knockon::disruptions
