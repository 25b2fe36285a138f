#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

constexpr const char* small_log = "case,activity,time\n1,A,2021-01-01\n1,B,2021-01-02\n";

TEST_CASE("every error of a pipeline is reported at once, with its location and a suggestion") {
    const Workspace workspace;
    workspace.write_text("p.toml", R"([stages.log]
type = "log_reader"
path = "log.csv"

[stages.segments]
type = "segmentr"
inputs = ["log"]

[stages.outliers]
type = "zscore_detector"
inputs = ["segmnets"]
treshold = 5
direction = "slwo"

[stages.cascades]
type = "cascade_builder"
inputs = ["log"]
activity_threshold = 7
rule = { type = "shared_activty" }

[stages.patterns]
type = "dbscan"
inputs = ["cascades.standalon"]
eps = -1
)");
    const std::string command = GENERATE("validate", "run");
    const CommandResult run = workspace.run_shell("knockon " + command + " p.toml");
    CHECK(run.exit_code == 2);
    CHECK(run.stderr_text ==
          "p.toml:6:1: stage \"segments\": there is no stage type \"segmentr\"; did you mean "
          "\"segmenter\"?\n"
          "p.toml:11:11: stage \"outliers\" reads \"segmnets\", but there is no such stage; did "
          "you mean \"segments\"?\n"
          "p.toml:12:1: stage \"outliers\" has no option \"treshold\"; did you mean "
          "\"threshold\"?\n"
          "p.toml:13:13: option \"direction\" of stage \"outliers\" must be one of \"slow\", "
          "\"fast\", \"both\", not \"slwo\"; did you mean \"slow\"?\n"
          "p.toml:17:11: stage \"cascades\" takes outliers, but \"log\" gives log; did you mean "
          "\"outliers\"?\n"
          "p.toml:18:22: option \"activity_threshold\" of stage \"cascades\" must be a duration "
          "above 0s such as \"7d\" or \"90m\", or \"auto\", not 7\n"
          "p.toml:19:17: stage \"cascades\": there is no rule type \"shared_activty\"; did you "
          "mean \"shared_activity\"?\n"
          "p.toml:23:11: stage \"patterns\" reads \"cascades.standalon\", but cascade_builder has "
          "no such output; did you mean \"standalone\"?\n"
          "p.toml:24:7: option \"eps\" of stage \"patterns\" must be a number of at least 0, not "
          "-1\n");
    CHECK(workspace.run_checked("ls").stdout_text == "p.toml\n");
}

TEST_CASE("a structurally invalid pipeline is rejected") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"[stages]\na = {type = 'dgf_filter', inputs = ['b']}\nb = {type = 'dgf_filter', inputs "
         "= ['a']}",
         "p.toml:3:37: the stages form a cycle: a reads b reads a"},
        {"[stages.a]\ntype = 'segmenter'", "p.toml:1:1: stage \"a\" needs log"},
        {"[stages.a]\ninputs = []", "p.toml:1:1: stage \"a\" needs a line type"},
        {"[stages.a]\ntype = 'segmenter'\ninputs = [1]", "p.toml:3:1: the inputs of stage \"a\""},
        {"[stages.a]\ntype = 'mcs'", "\"mcs\" is a distance, not a stage"},
        {"[stage.a]\ntype = 'segmenter'", "did you mean \"stages\"?"},
        {"[stages.a]\ntype = segmenter", "p.toml:2:8: this is not TOML"},
        {"", "the pipeline has no stages"},
        {"[stages]\ns = {type = 'simulate'}\na = {type = 'json_sink', inputs = ['s'], path = "
         "'x'}\nb = {type = 'csv_sink', inputs = ['s'], path = './x'}",
         "both write knockon-out/x"},
    }));
    const Workspace workspace;
    workspace.write_text("p.toml", text);
    const CommandResult run = workspace.run_shell("knockon validate p.toml");
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text, contains_substring(message));
}

TEST_CASE("a pipeline file may have any kind of line end, and a byte order mark") {
    const std::string filter =
        GENERATE(R"(tr '\n' '\r')", R"(sed 's/$/\r/')", R"(sed '1s/^/\xEF\xBB\xBF/')");
    const Workspace workspace;
    CHECK(
        workspace.run_checked("knockon show perrcas | " + filter + " >p.toml; knockon graph p.toml")
            .stdout_text == workspace.run_checked("knockon graph perrcas").stdout_text);
}

TEST_CASE("an error that an editor or a word processor causes is named") {
    using namespace std::string_literals;
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"```toml\n[stages.a]\n```", "1:1: this is not TOML: ``` is a Markdown code fence"},
        {"[stages.a]\ntype\u00A0= 'simulate'", "2:5: this is not TOML: the no-break space U+00A0"},
        {"\uFEFF# é\n[stages.a]\ntype = “simulate”", "“ is a typographic quotation mark"},
        {"[stages.a]\ntype = 'ｓimulate'", "contains the full-width character U+FF53"},
        {"[stages.a]\ntype = 'simulate\u200B'", "the zero-width space U+200B; did you mean"},
        {"[stages.a]\npath = \"C:\\logs\\a.csv\"", "write a path with /, or in single quotes"},
        {"[stages.a]\npath = \"C:\\Users\\a.csv\"", "write a path with /, or in single quotes"},
        {"[stages.a]\neps = 0,4\n", "write a decimal point"},
        {"[stages.a]\nwindow = 7d\n", "text and durations need quotes"},
        {"[stages.a]\ntype = 'simulate'\ncases = '5'", "not \"5\"; remove the quotes"},
        {"[stages.a]\n# caf\xE9\n", "line 2 has another encoding"},
        {"\xFF\xFE[\0s\0"s, "as UTF-16 does"},
        {"[stages.a]\rtype = 'simulate'\n", "a line ends with CR"},
    }));
    const Workspace workspace;
    workspace.write_text("p.toml", text);
    const CommandResult run = workspace.run_shell("knockon validate p.toml");
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text, contains_substring(message));
}

TEST_CASE("several LOG operands set the reader's path to a list") {
    const Workspace workspace;
    // The error of a source that takes a single path shows the value.
    workspace.write_text("p.toml", "stages.log = { type = 'rows_source', data_type = 'table' }");
    const CommandResult run = workspace.run_shell(R"(knockon run p.toml a.csv 'b "2".csv')");
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text, contains_substring(R"(not ["a.csv", "b \"2\".csv"])"));
}

TEST_CASE("an invalid command line exits with 2") {
    const auto [arguments, message] = GENERATE(table<std::string, std::string>({
        {"", "name a command"},
        {"rnu", "did you mean \"run\"?"},
        {"run", "usage: knockon run PIPELINE [LOG...]"},
        {"run percas x.csv", "did you mean \"perrcas\"?"},
        {"run perrcas", "name the log after the pipeline"},
        {"run perrcas x.csv --thread 2", "did you mean \"--threads\"?"},
        {"run perrcas x.csv --threads -1", "--threads -1: this must be an integer"},
        {"run perrcas x.csv --memory-limit lots", "this must be a size"},
        {"run perrcas x.csv --set threshold=3", "write --set stage.option=value"},
        {"run perrcas x.csv --set outlier.threshold=3", "did you mean \"outliers\"?"},
        {"run perrcas x.csv --set outliers.threshold=high",
         "--set outliers.threshold=high: option \"threshold\""},
        {"validate perrcas --set cascades.rule.type=handover", "add --plugin-dir DIR"},
        {"list --plugin-dir $(which knockon)", "name its directory"},
        {"describe zscore", "did you mean \"zscore_detector\"?"},
    }));
    const CommandResult run = Workspace{}.run_shell("knockon " + arguments);
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text, contains_substring(message));
}

TEST_CASE("a column that the log lacks is an error in the pipeline") {
    const Workspace workspace;
    workspace.write_text("log.csv", "case,activity,time,team\n1,A,2021-01-01,x\n");
    const CommandResult run = workspace.run_shell(
        "knockon run perrcas log.csv --no-pictures --set cascades.rule.column=taem "
        "--set cascades.rule.type=shared_attribute");
    CHECK(run.exit_code == 2);
    CHECK_THAT(
        run.stderr_text,
        contains_substring("rule \"shared_attribute\" of stage \"cascades\" needs the column "
                           "\"taem\", which log.csv lacks; did you mean \"team\"?"));
}

TEST_CASE("another type discards the file's options but not the inputs or other settings") {
    const Workspace workspace;
    const auto show_pipeline = [&](const std::string& flags) {
        return workspace.run_checked("knockon show perrcas " + flags).stdout_text;
    };
    CHECK_THAT(show_pipeline("--set outliers.k=0.4 --set outliers.type=other"),
               contains_substring(
                   "[stages.outliers]\ntype = \"other\"\ninputs = [\"segments\"]\nk = 0.4\n\n"));
    CHECK_THAT(show_pipeline("--set outliers.type=zscore_detector"),
               contains_substring("threshold = 5\n"));
    CHECK_THAT(show_pipeline("--set cascades.rule.column=team --set cascades.rule.type=other"),
               contains_substring("rule = { column = \"team\", type = \"other\" }\n"));
}

TEST_CASE("a bare value is text where the option takes text") {
    const Workspace workspace;
    workspace.write_text("log.csv", "007,activity,time\n1,A,2021-01-01\n");
    workspace.run_checked("knockon run convert log.csv --set log.case=007");
    workspace.write_text("log.csv", "1.50,activity,time\n1,A,2021-01-01\n");
    workspace.run_checked("knockon run convert log.csv --set log.case=1.50");
}

TEST_CASE("paths are relative to the file or command line that sets them") {
    const Workspace workspace;
    workspace.write_text("jobs/p.toml", R"([stages]
log = { type = "log_reader", path = "near.csv" }
out = { type = "json_sink", inputs = ["log"], path = "deep/log.json" }
)");
    workspace.write_text("jobs/near.csv", small_log);
    workspace.write_text("near.csv", "case,activity,time\nother,A,2021-01-01\n");
    workspace.run_checked("knockon run jobs/p.toml -o a; knockon run jobs/p.toml near.csv -o b");
    CHECK(workspace.read_json("a/deep/log.json")[0]["case"] == "1");
    CHECK(workspace.read_json("b/deep/log.json")[0]["case"] == "other");
}

TEST_CASE("every shipped pipeline is valid, as it is and as `show` rewrites it") {
    const Workspace workspace;
    for (const auto& entry :
         std::filesystem::directory_iterator{get_source_directory() / "pipelines"}) {
        if (entry.path().extension() != ".toml") continue;
        const std::string name = entry.path().stem();
        CHECK(workspace.run_checked("knockon show " + name).stdout_text == read_file(entry.path()));
        workspace.run_checked("knockon validate " + name);
        workspace.run_checked("knockon show --no-pictures " + name +
                              " >p.toml && knockon validate p.toml");
    }
}

TEST_CASE("a run that draws nothing does not load Graphviz") {
    const Workspace workspace;
    workspace.write_text("log.csv", small_log);
    const std::string command = "LD_DEBUG=files knockon run perrcas log.csv";
    CHECK_THAT(workspace.run_checked(command).stderr_text, contains_substring("libgvc"));
    CHECK_THAT(workspace.run_checked(command + " --no-pictures -o plain").stderr_text,
               !contains_substring("libgvc"));
    CHECK_THAT(
        workspace.run_checked("LD_DEBUG=files knockon validate perrcas --no-pictures").stderr_text,
        !contains_substring("libgvc") && !contains_substring("librdkafka"));
    CHECK(workspace.run_checked("ls plain").stdout_text ==
          "cascades.json\noutliers.json\npatterns.dot\npatterns.json\n");
}

TEST_CASE("the catalogue comes from the plugins' own descriptions") {
    const Workspace workspace;
    CHECK_THAT(workspace.run_checked("knockon list").stdout_text,
               contains_substring("zscore_detector") && contains_substring("perrcas"));
    CHECK_THAT(workspace.run_checked("knockon describe zscore_detector").stdout_text,
               contains_substring("warmup = 30"));
    CHECK_THAT(workspace.run_checked("knockon graph perrcas").stdout_text,
               contains_substring(R"("outliers" -> "cascades")"));
    CHECK_THAT(workspace.run_checked("knockon --version").stdout_text,
               contains_substring("knockon 0."));

    const Json stages = Json::parse(
        workspace.run_checked("knockon schema").stdout_text)["definitions"]["stage"]["allOf"];
    const auto dbscan = std::ranges::find_if(stages, [](const Json& each) {
        return each["if"]["properties"]["type"]["const"] == "dbscan";
    });
    REQUIRE(dbscan != stages.end());
    CHECK((*dbscan)["then"]["properties"]["eps"]["default"] == 0.4);
    CHECK((*dbscan)["then"]["additionalProperties"] == false);
}

}  // namespace
}  // namespace knockon::test
