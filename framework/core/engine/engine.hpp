// Schedules the stages. One stage runs at a time; parallelism is internal to stages.
#pragma once

#include "engine/run.hpp"

namespace knockon::host {

class Checkpoint;

/// Executes the stages. The caller then publishes their files with `run.files.commit()`.
///
/// Cancellation throws RunCancelled until the unbounded sources are first pulled. After that it
/// ends their input or, with a `checkpoint`, suspends the run and returns false.
bool execute_stages(Run& run, Checkpoint* checkpoint = nullptr);

/// Starts consumers before producers, so that a source may emit in `start`.
void start_stages(Run& run);

}  // namespace knockon::host
