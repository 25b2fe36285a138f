#include "report/report_findings.hpp"

#include <set>

#include "top_k.hpp"

namespace knockon::visualization {
namespace {

constexpr std::size_t max_findings = 60;
constexpr std::size_t max_members = 500;
constexpr std::size_t max_suspects = 50;

RowRange take_first_rows(RowRange rows, std::size_t max_count) {
    return {rows.first, rows.first + std::min<std::uint32_t>(rows.size(), max_count)};
}

/// Writes into the current JSON object, to which the caller may add further members.
FindingReferences write_finding(JsonWriter& json, NameDictionary& dictionary, const Batch& batch,
                                std::uint32_t row) {
    const SegmentGraph graph{batch, row};
    const Table members = batch.table("members");
    const auto ids = members.column<std::int64_t>("cascade");
    const auto standalone = members.optional<bool>("standalone");
    FindingReferences references;
    for (const SegmentGraph::Node& node : graph.nodes) references.segments.push_back(node.segment);
    for (const std::uint32_t member : take_first_rows(members.rows_of(row), max_members)) {
        references.cascades.emplace_back(ids[member], standalone[member]);
    }

    json.write_member("fields", [&] { json.write_row_members(batch.root(), row); });
    json.write_member("member_count", members.rows_of(row).size());
    json.write_array("members", [&] {
        for (const CascadeKey& key : references.cascades) json.write_value(format_cascade_key(key));
    });
    graph.write(json, dictionary);
    graph.write_drawing(json);
    return references;
}

/// In a live run, pattern ids restart at each clustering. Returns the first row of the last one.
std::uint32_t find_latest_set_start(std::span<const std::int64_t> ids) {
    auto start = static_cast<std::uint32_t>(ids.size());
    while (start > 0 && (start == ids.size() || ids[start - 1] < ids[start])) --start;
    return start;
}

}  // namespace

std::vector<FindingReferences> write_findings(JsonWriter& json, NameDictionary& dictionary,
                                              ReportInputs& inputs) {
    std::vector<FindingReferences> all_references;
    std::set<std::int64_t> reported_patterns;
    std::size_t finding_count = 0;
    const auto write_finding_batch = [&](const Batch& batch) {
        const Table suspects = batch.table("suspects");
        for (const std::uint32_t row : batch.root().rows()) {
            if (const auto id = batch.root().optional<std::int64_t>("pattern").get(row)) {
                reported_patterns.insert(*id);
            }
            if (++finding_count > max_findings) continue;
            json.write_value([&] {
                all_references.push_back(write_finding(json, dictionary, batch, row));
                json.write_objects(
                    "suspects", take_first_rows(suspects.rows_of(row), max_suspects),
                    [&](std::uint32_t suspect) { json.write_row_members(suspects, suspect); });
            });
        }
    };
    const auto write_pattern_batch = [&](const Batch& batch) {
        const auto ids = batch.root().column<std::int64_t>("id");
        std::vector<std::uint32_t> rows =
            row_list({inputs.get_context().is_live() ? find_latest_set_start(ids) : 0,
                      std::uint32_t(ids.size())});
        std::erase_if(rows,
                      [&](std::uint32_t row) { return reported_patterns.contains(ids[row]); });
        finding_count += rows.size();
        const auto get_member_count = [&](std::uint32_t i) {
            return batch.table("members").rows_of(rows[i]).size();
        };
        for (const std::uint32_t i :
             select_top_k(rows.size(), max_findings - all_references.size(), get_member_count)) {
            json.write_value(
                [&] { all_references.push_back(write_finding(json, dictionary, batch, rows[i])); });
        }
    };

    BatchBuilder patterns{types::patterns()};
    inputs.for_each(InputRole::patterns, [&](const Batch& batch) { patterns.append(batch); });
    json.write_array("findings", [&] {
        inputs.for_each(InputRole::findings, write_finding_batch);
        write_pattern_batch(patterns.view());
    });
    json.write_member("finding_count", finding_count);

    std::optional<std::string> summary;
    inputs.for_each(InputRole::findings, [&](const Batch& batch) {
        for (const Text text : batch.table("header").column<Text>("summary")) summary = text.view();
    });
    json.write_member("summary", summary);
    return all_references;
}

std::string format_cascade_key(CascadeKey key) {
    return (key.second ? "s" : "") + std::to_string(key.first);
}

}  // namespace knockon::visualization
