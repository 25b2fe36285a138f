// Event logs with one letter per activity.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "event_log/variants.hpp"

namespace knockon::test {

/// Pairs of a trace and its case count.
using LetterLog = std::vector<std::pair<std::string, int>>;

/// A is activity 0.
inline std::vector<event_log::Activity> make_letter_sequence(std::string_view letters) {
    std::vector<event_log::Activity> sequence;
    for (const char letter : letters) sequence.push_back(letter - 'A');
    return sequence;
}

inline event_log::Variants make_letter_variants(const LetterLog& log) {
    event_log::Variants variants;
    for (const auto& [trace, cases] : log) variants.add(make_letter_sequence(trace), cases);
    return variants;
}

/// Case ids start at 1. Events are one minute apart.
inline std::string format_letter_csv(const LetterLog& log) {
    std::string csv = "case,activity,time\n";
    int id = 0;
    for (const auto& [trace, cases] : log) {
        for (int copy = 0; copy < cases; ++copy) {
            ++id;
            int minute = 10;
            for (const char letter : trace) {
                csv += std::to_string(id) + ',' + letter +
                       ",2024-01-01T09:" + std::to_string(minute++) + ":00Z\n";
            }
        }
    }
    return csv;
}

}  // namespace knockon::test
