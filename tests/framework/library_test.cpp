// Uses framework/core as a library, without the command line.
#include <fmt/core.h>

#include <condition_variable>
#include <future>

#include "engine/engine.hpp"
#include "loading/registry.hpp"
#include "pipeline/graph_builder.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

class RecordingObserver final : public host::Observer {
public:
    void on_message(host::MessageLevel level, std::string_view text) override {
        if (level == host::MessageLevel::warning) warnings.emplace_back(text);
    }

    void on_progress(std::string_view stage_name, std::uint64_t done, std::uint64_t) override {
        if (stage_name == "source" && done == 2) on_second_row();
    }

    std::vector<std::string> warnings;
    std::function<void()> on_second_row = [] {};
};

/// One client of the library, with its own observer, token and output directory.
struct LibraryClient {
    /// Copies log.csv to log.json, and the rows of a `counting_source` to rows.jsonl.
    void run_pipeline(std::size_t threads, std::string_view source_options) {
        workspace.write_text("log.csv",
                             fmt::format("case,activity,time\n{},A,2021-01-01\n", threads));
        constexpr std::string_view text = R"([stages]
            log = {{ type = "log_reader", path = "log.csv" }}
            log_json = {{ type = "json_sink", inputs = ["log"], path = "log.json" }}
            source = {{ type = "counting_source", {} }}
            rows = {{ type = "json_sink", inputs = ["source"], path = "rows.jsonl" }})";
        host::PipelineFile pipeline =
            host::parse_pipeline(fmt::format(text, source_options), workspace.get_path("p.toml"));
        const std::string probes = get_build_directory() / "tests/probes";
        host::Registry registry{{get_build_directory()}, {probes}, observer};
        host::Run run{registry, {workspace.get_path("out"), threads}, observer, cancellation};
        host::build_graph(run, pipeline);
        host::execute_stages(run);
        run.files.commit();
    }

    Workspace workspace;
    RecordingObserver observer;
    host::CancellationToken cancellation;
};

TEST_CASE("concurrent runs have separate observers, thread limits and cancellation") {
    LibraryClient first;
    LibraryClient second;

    // Each run blocks at its second row until the other has reached it too.
    std::mutex mutex;
    std::condition_variable arrived;
    int arrival_count = 0;
    const auto wait_for_both = [&] {
        std::unique_lock lock{mutex};
        ++arrival_count;
        arrived.notify_all();
        if (!arrived.wait_for(lock, std::chrono::seconds{60}, [&] { return arrival_count == 2; })) {
            throw std::runtime_error{"the runs did not overlap within 60 s"};
        }
    };
    const bool cancels_second = GENERATE(false, true);
    first.observer.on_second_row = wait_for_both;
    second.observer.on_second_row = [&] {
        if (cancels_second) second.cancellation.cancel();
        wait_for_both();
    };

    auto first_run = std::async(std::launch::async, [&] { first.run_pipeline(1, "count = 300"); });
    auto second_run =
        std::async(std::launch::async, [&] { second.run_pipeline(2, "count = 500"); });
    first_run.get();
    CHECK(first.workspace.read_json("out/rows.jsonl").size() == 300);
    CHECK(first.workspace.read_json("out/log.json")[0]["case"] == "1");
    if (cancels_second) {
        CHECK_THROWS_AS(second_run.get(), host::RunCancelled);
        CHECK_FALSE(second.workspace.has_file("out"));
    } else {
        second_run.get();
        CHECK(second.workspace.read_json("out/rows.jsonl").size() == 500);
        CHECK(second.workspace.read_json("out/log.json")[0]["case"] == "2");
    }
    CHECK(first.observer.warnings == std::vector<std::string>{"warning: source: threads = 1"});
    CHECK(second.observer.warnings == std::vector<std::string>{"warning: source: threads = 2"});
}

TEST_CASE("cancellation ends an unbounded source gracefully") {
    LibraryClient client;
    client.observer.on_second_row = [&] { client.cancellation.cancel(); };
    client.run_pipeline(1, "count = 100, unbounded = true");
    CHECK(client.workspace.read_json("out/rows.jsonl").size() == 2);
}

}  // namespace
}  // namespace knockon::test
