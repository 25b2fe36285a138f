#pragma once

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {

inline constexpr double seconds_per_day = 86'400;

/// The outputs of `knockon run analyze ARGUMENTS`.
struct AnalysisResult {
    AnalysisResult(const Workspace& workspace, std::string_view arguments)
        : run{workspace.run_checked(
              fmt::format("knockon run analyze -o . --no-pictures {}", arguments))},
          disruptions(workspace.read_json("disruptions.json")),
          findings(workspace.read_json("findings.json")) {}

    /// In order of rank.
    std::vector<Json> select_findings(std::string_view kind, std::string_view activity) const {
        std::vector<Json> selected = findings;
        std::erase_if(selected, [&](const Json& finding) {
            return finding["cause"]["kind"].get<std::string>() != kind ||
                   finding["cause"]["activity"].get<std::string>() != activity;
        });
        return selected;
    }

    double sum_excess() const {
        double sum = 0;
        for (const Json& finding : findings) sum += finding["excess"].get<double>();
        return sum;
    }

    CommandResult run;
    Json disruptions;
    Json findings;
};

}  // namespace knockon::test
