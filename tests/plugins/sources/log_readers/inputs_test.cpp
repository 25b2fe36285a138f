#include <set>

#include "read_log.hpp"

namespace knockon::test {
namespace {

std::string to_lower_case(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

void check_segments(const Json& expected, const std::filesystem::path& log,
                    std::string_view flags) {
    const Workspace workspace;
    workspace.write_text("segments.toml", R"(
        stages.log = { type = "log_reader" }
        stages.segments = { type = "segmenter", inputs = ["log"] }
        stages.out = { type = "json_sink", inputs = ["segments"], path = "segments.json" })");
    workspace.run_checked(
        fmt::format("knockon run segments.toml '{}' -o . {} --set segments.lifecycle={}",
                    log.string(), flags, expected["segmenter"]["lifecycle"].get<std::string>()));
    std::multiset<Lines> segments;
    for (const Json& row : workspace.read_json("segments.json")) {
        Lines segment{row["case"], row["from"], row["to"], row["start"], row["end"]};
        for (std::string& time : std::span{segment}.last(2)) time.insert(time.size() - 1, ".000");
        segments.insert(segment);
    }
    CHECK(segments == expected["segments"].get<std::multiset<Lines>>());
}

void check_input(const std::filesystem::path& directory) {
    const Json expected = Json::parse(read_file(directory / "expected.json"));
    std::string flags;
    for (const auto& [option, value] : expected.at("options").items()) {
        flags += fmt::format(" --set 'log.{}={}'", option, value.dump());
    }
    std::filesystem::path log;
    for (const auto& entry : std::filesystem::directory_iterator{directory}) {
        if (entry.path().filename() != "expected.json") log = entry.path();
    }
    const ReadResult result = try_read_log(log.filename().string(), read_file(log), flags);
    CAPTURE(directory.filename(), result.run.stderr_text);

    if (expected.contains("error_mentions")) {
        CHECK(result.run.exit_code != 0);
        for (const std::string word : expected["error_mentions"]) {
            const bool is_line = word.find_first_not_of("0123456789") == std::string::npos;
            CHECK_THAT(to_lower_case(result.run.stderr_text),
                       contains_substring(is_line ? ":" + word + ":" : to_lower_case(word)));
        }
        return;
    }
    Lines events;
    for (const Lines event : expected.at("events")) {
        events.push_back(fmt::format("{}", fmt::join(event, " ")));
        if (events.back().ends_with(".000Z")) events.back().erase(events.back().size() - 5, 4);
    }
    CHECK(result.format_events() == events);
    if (expected.contains("segments")) check_segments(expected, log, flags);
}

TEST_CASE("each example input gives its expected result") {
    std::size_t examples = 0;
    for (const auto& entry : std::filesystem::directory_iterator{
             get_source_directory() / "tests/plugins/sources/log_readers/inputs"}) {
        if (!entry.is_directory()) continue;
        check_input(entry.path());
        ++examples;
    }
    CHECK(examples >= 26);
}

struct PublicLog {
    const char* file;
    std::size_t cases;
    std::size_t events;
    std::size_t activities;
    const char* flags = "";
};

TEST_CASE("each public log has its published counts") {
    const auto log = GENERATE(values<PublicLog>({
        {"logs/PermitLog.xes.gz", 7'065, 86'581, 51},
        {"logs/RequestForPayment.xes.gz", 6'886, 36'796, 19},
        {"logs/RoadTrafficFines.xes.gz", 150'370, 561'470, 11},
        {"logs/Helpdesk.xes.gz", 4'580, 21'348, 14},
        {"logs/Sepsis.xes.gz", 1'050, 15'214, 16},
        {"logs/HospitalBilling.csv.gz", 100'000, 451'359, 18},
        {"logs/BPI2012.xes.gz", 13'087, 262'200, 24},
        {"logs/BPI2013Incidents.xes.gz", 7'554, 65'533, 4},
        {"logs/Production.csv", 225, 4'953, 26},
        {"logs/Production.xes.gz", 225, 9'906, 26},
        {"exports/bupar_patients.csv", 500, 5'442, 7, "--case patient --activity handling"},
        {"exports/celonis_style_Pizza_Event.csv", 1'826, 15'809, 15},
        {"exports/disco_demo_PurchasingExample.csv", 608, 9'119, 24},
        {"exports/excel_us_RefundProcess.csv", 1'338, 9'032, 32,
         "--case 'Order Nr.' --activity Status"},
        {"exports/pm4py_receipt.csv", 1'434, 8'577, 27},
        {"exports/prom_repairExample.xes.gz", 1'104, 11'855, 8},
        {"exports/apromore_p2ps.xes.gz", 92, 4'244, 23},
    }));
    const auto file = find_shared_file(std::string{"data/"} + log.file);
    if (!file) return;
    const Workspace workspace;
    const CommandResult run = run_reader(
        workspace, file->string(),
        fmt::format(R"({} --set out.format=lines --set 'out.columns=["case","activity"]')",
                    log.flags));
    CAPTURE(log.file, run.stderr_text);
    REQUIRE(run.exit_code == 0);

    // Parsing this much JSON in an unoptimised test would take many seconds.
    const CommandResult counts = workspace.run_checked(R"(
        wc -l < log.json
        LC_ALL=C grep -o '"activity": *"[^"]*"' log.json |
            awk '!seen[$0]++ { kinds++ } END { print NR; print kinds }')");
    CHECK(counts.stdout_text == fmt::format("{}\n{}\n{}\n", log.cases, log.events, log.activities));
}

}  // namespace
}  // namespace knockon::test
