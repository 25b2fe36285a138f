// The Inductive Miner, and its variant for infrequent behaviour (Leemans, Fahland, van der Aalst).
#pragma once

#include <span>
#include <string>

#include "event_log/variants.hpp"
#include "model/process_tree.hpp"

namespace knockon::discovery {

/// The sequence cut needs a bit for each pair of activities.
constexpr std::size_t max_mined_activities = 20'000;

/// IM when `noise_threshold` is 0, which makes every trace fit; otherwise IMf. `names` is indexed
/// by activity. The tree depends on neither the numbering nor the order of the variants.
/// Throws std::runtime_error above `max_mined_activities` or `max_tree_depth`.
ProcessTree mine_tree(event_log::Variants log, std::span<const std::string> names,
                      double noise_threshold);

}  // namespace knockon::discovery
