#include "support/pipelines.hpp"

namespace knockon::test {
namespace {

constexpr std::string_view streamed_rows =
    R"({"case":"1","case:kind":"new","events":[{"activity":"A","time":"2021-01-07T12:35:00Z","n":1.5}]})"
    "\n"
    R"({"case":"2","events":[{"activity":"B"}]})"
    "\n";

/// Writes log.stream, and read.toml, which prints a stream's rows as JSON lines.
void prepare_stream(const Workspace& workspace) {
    write_sink_pipeline(workspace, "log", streamed_rows, "stream_sink", "log.stream");
    workspace.run_checked("knockon run rows.toml -o . --batch-size 1");
    workspace.write_text("read.toml", R"(
[stages.log]
type = "stream_source"
data_type = "log"

[stages.out]
type = "json_sink"
inputs = ["log"]
path = "-"
format = "lines"
)");
}

CommandResult read_stream(const Workspace& workspace, std::string_view bytes,
                          std::string_view flags = "") {
    workspace.write_text("other.stream", bytes);
    return workspace.run_shell(fmt::format("knockon run read.toml other.stream {}", flags));
}

}  // namespace

TEST_CASE("two pipelines can be joined with a shell pipe") {
    const Workspace workspace;
    prepare_stream(workspace);
    const CommandResult run =
        workspace.run_checked("knockon run rows.toml --set out.path=- | knockon run read.toml");
    CHECK(run.stdout_text == streamed_rows);
}

TEST_CASE("streams can be concatenated") {
    const Workspace workspace;
    prepare_stream(workspace);
    CHECK(workspace.run_checked("cat log.stream log.stream | knockon run read.toml").stdout_text ==
          fmt::format("{0}{0}", streamed_rows));
}

TEST_CASE("a stream that is truncated or corrupt at any offset is rejected") {
    const Workspace workspace;
    prepare_stream(workspace);
    const std::string complete = workspace.read_text("log.stream");
    for (std::size_t offset = 0; offset < complete.size(); offset += 41) {
        CAPTURE(offset);
        std::string corrupt = complete;
        corrupt[offset] ^= 0x40;
        CHECK(read_stream(workspace, corrupt).exit_code == 1);
        CHECK(read_stream(workspace, complete.substr(0, offset)).exit_code == 1);
    }
    const std::string without_last_frame = complete.substr(0, complete.size() - 32);
    CHECK_THAT(read_stream(workspace, without_last_frame).stderr_text,
               contains_substring("is truncated"));
    CHECK_THAT(read_stream(workspace, without_last_frame + complete).stderr_text,
               contains_substring("is truncated"));
}

TEST_CASE("stream_source reports an input of the wrong format or type") {
    const Workspace workspace;
    prepare_stream(workspace);
    CHECK_THAT(read_stream(workspace, "case,activity\n").stderr_text,
               contains_substring("was not written by stream_sink"));
    CHECK_THAT(
        read_stream(workspace, workspace.read_text("log.stream"), "--set log.data_type=segments")
            .stderr_text,
        contains_substring(R"(contains "log", not "segments"; use --set log.data_type=log)"));
}

TEST_CASE("in a live run, rows are written before the input ends") {
    const auto [sink, path] = GENERATE(
        table<const char*, const char*>({{"json_sink", "a.jsonl"}, {"csv_sink", "a.csv"}}));
    const Workspace workspace;
    prepare_stream(workspace);
    // The writer holds the pipe open until the last row has been seen in the file.
    workspace.run_checked(fmt::format(
        "{{ cat log.stream; timeout 30 sh -c 'until grep -qs B {1}; do sleep 0.02; done' && touch "
        "seen; }}"
        " | knockon run read.toml -o . --set log.live=true --set out.type={0} --set out.path={1}",
        sink, path));
    CHECK(workspace.has_file("seen"));
}

TEST_CASE("in a live run, the JSON array format is rejected") {
    const Workspace workspace;
    prepare_stream(workspace);
    const CommandResult run = workspace.run_shell(
        "knockon validate read.toml --set log.live=true --set out.format=array");
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text, contains_substring(".jsonl"));
}

}  // namespace knockon::test
