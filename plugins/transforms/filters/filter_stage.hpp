// The planning and the summary that all filter stages share.
#pragma once

#include <knockon/context.hpp>

namespace knockon::filters {

/// The output port indices of the filters.
enum Output : std::uint8_t { retained_output, removed_output, dependencies_output };

struct LogSize {
    std::int64_t case_count = 0;
    std::int64_t event_count = 0;
};

/// Forwards the column requests upstream. Throws OptionError if no output is connected.
void plan_filter(Context context);

void count_removals(Context context, LogSize removed);

/// Prints the share removed as a result, so that it precedes the results of later stages.
void print_removals(Context context, LogSize input, LogSize retained);

}  // namespace knockon::filters
