// Divides a log among the parts of a cut.
#pragma once

#include "mining/cuts.hpp"

namespace knockon::discovery {

/// Returns one sublog per part by IMf's rules, which drop the events that violate `cut`; a cut of
/// the unfiltered graph has no such events. `log` must contain no empty trace.
std::vector<Variants> split_log(const Variants& log, const Cut& cut);

}  // namespace knockon::discovery
