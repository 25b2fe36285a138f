// Blocking: a full buffer stops the activity before it.
#pragma once

#include "attribution/disruption.hpp"

namespace knockon::disruptions {

/// Whether the backlog stays at one level for most of `times`, and that level is the highest that
/// the queue reaches when it is undisturbed, or higher.
bool is_backlog_saturated(const QueueModel& queue, TimeRange times);

/// Whether the backlog rose from `stop_time` until `blocked` began, and then stayed level.
bool has_filled_before(const QueueModel& queue, double stop_time, TimeRange blocked);

/// The longest part of `times` in which the backlog is at its maximum, if it is saturated there.
std::optional<TimeRange> find_saturated_interval(const QueueModel& queue, TimeRange times);

/// Whether `activity` sends enough of its cases to `successor` to be blocked by it.
bool is_major_route(const ProcessModel& model, std::uint32_t activity, std::uint32_t successor);

}  // namespace knockon::disruptions
