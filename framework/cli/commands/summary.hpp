// The report printed after a run.
#pragma once

#include "engine/run.hpp"

namespace knockon::host {

/// Lists each stage's time, row counts, notes and counters, then the written files.
std::string format_summary(const Run& run, Seconds elapsed);

/// Prints the stages' results to stdout, or to stderr if a sink has written to stdout.
void print_results(const Run& run);

}  // namespace knockon::host
