// Writing a log and reading it again gives the same log.
#include <fmt/format.h>

#include "plugins/sources/log_readers/xes/xes_generator.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

class RoundTrip {
protected:
    RoundTrip() {
        workspace.write_text("copy.toml", R"(
            stages.log = { type = "log_reader" }
            stages.json = { type = "json_sink", inputs = ["log"], path = "log.json" }
            stages.xes = { type = "xes_sink", inputs = ["log"], path = "log.xes" })");
    }

    /// Writes the log as `to`/log.json and `to`/log.xes.
    void copy_log(std::string_view from, std::string_view to, std::string_view flags = "") const {
        workspace.run_checked(fmt::format("knockon run copy.toml {} -o {} {}", from, to, flags));
    }

    /// JSON shows traces and events; XES also shows the header and each attribute's tag.
    void check_same(std::string_view first, std::string_view second) const {
        workspace.run_checked(fmt::format(
            "cmp {0}/log.json {1}/log.json && cmp {0}/log.xes {1}/log.xes", first, second));
    }

    Workspace workspace;
};

/// The fields that CSV preserves: it has no empty cases, and only types inferable from the text.
Json extract_csv_fields(const Json& log) {
    Json events;
    for (const Json& trace : log) {
        for (Json event : trace["events"]) {
            events.push_back({trace["case"], event["activity"], event["time"], event["start_time"],
                              event["resource"], event["lifecycle"]});
        }
    }
    return events;
}

TEST_CASE_METHOD(RoundTrip, "a random log round-trips through XES, plain and gzip") {
    const unsigned seed = GENERATE(range(0U, 8U));
    CAPTURE(seed);
    workspace.write_text("log.xes", XesGenerator{seed}.generate_log(60));
    copy_log("log.xes", "first");
    copy_log("first/log.xes", "second");
    check_same("first", "second");

    copy_log("log.xes", "packed", "--set xes.path=log.xes.gz");
    workspace.run_checked(
        "xmllint --noout first/log.xes && gzip -dc packed/log.xes.gz | cmp - first/log.xes");
}

TEST_CASE_METHOD(RoundTrip, "a random log round-trips through CSV") {
    const unsigned seed = GENERATE(range(0U, 8U));
    CAPTURE(seed);
    workspace.write_text("log.xes", XesGenerator{seed}.generate_log(60));
    copy_log("log.xes", "original");
    workspace.run_checked(
        "knockon run convert log.xes -o once && knockon run convert once/log.csv -o twice");
    copy_log("once/log.csv", "first");
    CHECK(extract_csv_fields(workspace.read_json("first/log.json")) ==
          extract_csv_fields(workspace.read_json("original/log.json")));

    copy_log(seed % 2 == 0 ? "twice/log.csv" : "twice/log.xes", "second");
    check_same("first", "second");
}

TEST_CASE_METHOD(RoundTrip, "XES is written the same at any thread count and batch size") {
    workspace.write_text("log.xes", XesGenerator{1}.generate_log(1500));
    copy_log("log.xes", "first", "--threads 1");
    copy_log("- < log.xes", "second", "--threads 4 --batch-size 7");
    check_same("first", "second");
}

TEST_CASE_METHOD(RoundTrip, "every public log round-trips") {
    const auto data = find_shared_file("data");
    if (!data) return;
    int logs = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator{*data}) {
        const std::string name = entry.path().filename();
        if (!entry.is_regular_file() || name == "README.md" || name.contains(".labels.")) continue;
        const char* flags = name.starts_with("bupar")   ? "--case patient --activity handling"
                            : name.starts_with("excel") ? "--case 'Order Nr.' --activity Status"
                                                        : "";
        CAPTURE(name);
        const auto path = fmt::format("'{}'", entry.path().string());
        copy_log(path, "first", flags);
        copy_log("first/log.xes", "second");
        check_same("first", "second");
        if (name.find(".csv") != std::string::npos) {
            copy_log(path, "table",
                     fmt::format("{} --set xes.type=csv_sink --set xes.path=log.csv", flags));
            copy_log("table/log.csv", "second");
            check_same("first", "second");
        }
        workspace.run_checked("rm -rf first second table");
        ++logs;
    }
    CHECK(logs > 0);
}

}  // namespace
}  // namespace knockon::test
