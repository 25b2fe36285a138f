// Runs one stage on rows given as JSON.
#pragma once

#include <fmt/chrono.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {

/// The ISO 8601 timestamp `second` seconds after the start of 2021.
inline std::string format_timestamp(std::int64_t second) {
    constexpr std::time_t epoch_2021 = 1609459200;
    return fmt::format("{:%FT%T}Z", fmt::gmtime(epoch_2021 + second));
}

/// A segment event; `name` is two activities of one letter each.
inline Json make_segment_row(const std::string& id, const std::string& name, std::int64_t start,
                             std::int64_t end) {
    return {{"case", id},
            {"from", name.substr(0, 1)},
            {"to", name.substr(1)},
            {"start", format_timestamp(start)},
            {"end", format_timestamp(end)}};
}

inline std::string get_segment_name(const Json& row) {
    return row["from"].get<std::string>() + row["to"].get<std::string>();
}

/// `stage` is the stage's type and options as lines of TOML. Returns the named outputs.
inline Json run_stage(const std::string& stage, const std::string& data_type, const Json& rows,
                      const std::vector<std::string>& outputs) {
    const Workspace workspace;
    workspace.write_text("rows.json", rows.dump());
    std::string pipeline = fmt::format(
        "[stages.rows]\ntype = 'rows_source'\ndata_type = '{}'\npath = 'rows.json'\n"
        "[stages.it]\ninputs = ['rows']\n{}\n",
        data_type, stage);
    for (const std::string& output : outputs) {
        pipeline += fmt::format(
            "[stages.{0}]\ntype = 'json_sink'\ninputs = ['it.{0}']\npath = '{0}.json'\n", output);
    }
    workspace.write_text("p.toml", pipeline);
    Json results{
        {"summary", workspace.run_checked("knockon run p.toml -o . --batch-size 7").stderr_text}};
    for (const std::string& output : outputs)
        results[output] = workspace.read_json(output + ".json");
    return results;
}

}  // namespace knockon::test
