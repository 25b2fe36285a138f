// The stages that check-plugin connects to a component. They are unavailable to pipeline files.
#pragma once

#include <knockon/plugin.hpp>

#include "loading/library.hpp"

namespace knockon::host {

/// `(sample)` emits sample rows of its `data_type` in this many pulls, or none if `empty` is set.
/// With `live` it is unbounded and emits watermarks.
inline constexpr std::size_t sample_part_count = 4;

/// `(rule)` and `(distance)` fail unless the strategy in their slot `subject` satisfies the
/// contract named by their option `contract`.
enum class Contract { empty_input, batch_sizes, values, shortcuts };
inline constexpr std::initializer_list<const char*> contract_names{"empty input", "batch sizes",
                                                                   "values", "shortcuts"};
Component make_rule_probe();
Component make_distance_probe();

/// Contains the stages above and `(recorder)`, which prints each input row as a line that is
/// independent of batch boundaries and column order.
Library make_probe_library();

/// Prefix of the recorded rows of a header table.
inline constexpr std::string_view header_prefix = "(header) ";

}  // namespace knockon::host
