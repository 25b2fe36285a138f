#pragma once

#include "authoring/check_runner.hpp"
#include "authoring/compliance_run.hpp"

namespace knockon::host {

/// Runs a stage on empty input, at several batch sizes, and across save and restore.
void check_stage(const ComponentUnderTest& subject, const CheckRunner& runner);

}  // namespace knockon::host
