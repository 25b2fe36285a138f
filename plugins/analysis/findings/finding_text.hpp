// Formats findings as English sentences for non-specialists.
#pragma once

#include <span>
#include <string>

#include "finding.hpp"
#include "time/working_time.hpp"

namespace knockon::findings {

struct TextStyle {
    const time::WorkingTime& working_time;
    std::string zone;
    /// Whether mechanisms were tested. If so, delays that have none are said to coincide.
    bool has_root_causes = false;
};

/// "\"Check → Approve\"".
std::string format_segment(Segment segment);

/// "a", "a and b", "a, b and c".
std::string format_list(const std::vector<std::string>& items);

/// "on 4 Mar 2025", or "from 4 Mar 2025 to 6 Mar 2025".
std::string format_date_range(Time first, Time last, const TextStyle& style);

std::string format_title(const Finding& finding, const TextStyle& style);

/// The cause, impact, propagation, significance and over-represented values.
std::string format_description(const Finding& finding, const TextStyle& style);

/// "Found 2 outages and 1 recurring pattern."
std::string format_summary(std::span<const Finding> findings, const TextStyle& style);

/// The sentences after the summary: what no finding explains, what was not tested, and the units.
std::string format_coverage(std::span<const Finding> findings, Seconds unexplained_excess,
                            std::optional<Time> first_tested_time, const TextStyle& style);

/// Returns `summary` and the numbered findings in `shown`, wrapped at 100 columns.
std::string format_terminal_text(const std::string& summary, std::span<const Finding> shown,
                                 const TextStyle& style);

}  // namespace knockon::findings
