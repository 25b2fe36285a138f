// Column requests: propagated upstream before a run, and checked against the sources' columns.
#pragma once

#include "engine/run.hpp"

namespace knockon::host {

/// Records the stage's own or a forwarded `need`. Returns its index in the input's needs.
std::size_t add_need(Stage& stage, std::size_t input, KnockonNeed need);

/// Whether `need` originates in `stage` and specifies a type.
bool requires_conversion(const Stage& stage, const KnockonNeed& need);

/// Calls `plan` on each stage in reverse topological order, propagating needs upstream.
void plan_needs(Run& run);

/// Fails the run if a required column is missing from the source's `columns_seen`.
void check_required_columns(Stage& source);

}  // namespace knockon::host
