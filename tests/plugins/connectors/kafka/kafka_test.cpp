// Kafka against librdkafka's mock cluster on loopback, with kcat as the other client.
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include "support/streams.hpp"

namespace knockon::test {
namespace {

/// One broker, and the pipeline `k.toml`, which reads the topic `events` and writes three others.
class MockKafka final {
public:
    explicit MockKafka(const Workspace& workspace) : workspace_{workspace} {
        rd_kafka_conf_t* configuration = rd_kafka_conf_new();
        rd_kafka_conf_set_log_cb(configuration, nullptr);
        std::array<char, 200> error_text{};
        owner_ =
            rd_kafka_new(RD_KAFKA_PRODUCER, configuration, error_text.data(), error_text.size());
        cluster_ = rd_kafka_mock_cluster_new(owner_, 1);
        rd_kafka_mock_topic_create(cluster_, "events", 3, 1);
        for (const char* topic : {"alerts", "cascades", "patterns"}) {
            rd_kafka_mock_topic_create(cluster_, topic, 1, 1);
        }
        address_ = rd_kafka_mock_cluster_bootstraps(cluster_);
        REQUIRE(address_.starts_with("127.0.0.1:"));
        write_pipeline();
    }
    MockKafka(const MockKafka&) = delete;
    MockKafka& operator=(const MockKafka&) = delete;
    ~MockKafka() {
        rd_kafka_mock_cluster_destroy(cluster_);
        rd_kafka_destroy(owner_);
    }

    void stop_broker() { rd_kafka_mock_broker_set_down(cluster_, 1); }
    void start_broker() { rd_kafka_mock_broker_set_up(cluster_, 1); }
    const std::string& get_address() const { return address_; }
    std::string get_kcat_command() const { return "kcat -b " + address_ + " "; }

    /// Reads the topic `events` to its end, in the same group as `k.toml`.
    std::string get_counting_command() const {
        workspace_.write_text("count.toml", fmt::format(R"([stages]
log = {{ type = "kafka_source", brokers = "{}", topic = "events", follow = false }}
out = {{ type = "json_sink", inputs = ["log"], path = "events.jsonl", columns = [] }})",
                                                        address_));
        return "knockon run count.toml -o count --set log.allowed_lateness=999d ";
    }

    /// Keyed by case, so that each partition is ordered but the partitions are skewed when read.
    void send_events(const std::string& lines) const {
        workspace_.write_text("outgoing", lines);
        workspace_.run_checked(R"(sed -E 's/^\{"case":"([^"]*)/\1|&/' outgoing | )" +
                               get_kcat_command() + "-P -t events -K '|'");
    }

    /// The first message of each key, as the manual advises.
    std::string read_distinct(const std::string& topic) const {
        return workspace_
            .run_checked(get_kcat_command() + "-C -e -q -X fetch.wait.max.ms=10 -K ' ' -t " +
                         topic + " | awk '!seen[$1]++' | cut -d ' ' -f 2-")
            .stdout_text;
    }

    void fail_next_commit() {
        constexpr std::int16_t offset_commit_request = 8;
        rd_kafka_mock_push_request_errors(cluster_, offset_commit_request, 1,
                                          RD_KAFKA_RESP_ERR_OFFSET_METADATA_TOO_LARGE);
    }

private:
    void write_pipeline() const {
        const std::string client = fmt::format("brokers = \"{}\"\n", address_);
        std::string pipeline = workspace_.run_checked("knockon show live").stdout_text;
        const std::string reader = "type = \"live_reader\"\n";
        pipeline.replace(pipeline.find(reader), reader.size(),
                         "type = \"kafka_source\"\ntopic = \"events\"\nidle_timeout = \"1h\"\n" +
                             client + "settings = { \"reconnect.backoff.max.ms\" = 200 }\n");
        for (const std::string_view topic : {"alerts", "cascades", "patterns"}) {
            pipeline += fmt::format(
                "[stages.{0}_topic]\ntype = 'kafka_sink'\ninputs = ['{0}']\ntopic = '{0}'\n"
                "columns = []\n{1}",
                topic, client);
        }
        workspace_.write_text("k.toml", pipeline);
    }

    const Workspace& workspace_;
    rd_kafka_t* owner_;
    rd_kafka_mock_cluster_t* cluster_;
    std::string address_;
};

const std::string kafka_command =
    "knockon run k.toml -v -o out --set segments.case_timeout=3d --set log.allowed_lateness=1h ";
const std::string bounded_command = kafka_command + "--set log.follow=false ";

/// Checks that each topic holds the rows of its file, except for those that the end of the input
/// closed, which the file has last.
void check_topics(const Workspace& workspace, const MockKafka& kafka,
                  const std::string& directory) {
    for (const std::string topic : {"alerts", "cascades", "patterns"}) {
        CAPTURE(topic);
        const std::string published = kafka.read_distinct(topic);
        CHECK_FALSE(published.empty());
        CHECK(workspace.read_text(fmt::format("{}/{}.jsonl", directory, topic))
                  .starts_with(published));
    }
}

}  // namespace

TEST_CASE("Kafka loses nothing through an outage, a second consumer and a kill", "[kafka]") {
    const Workspace workspace;
    const TestEvents events = generate_events({.max_lateness = hour});
    workspace.write_text("all.jsonl", format_jsonl(events));
    workspace.run_checked(live_command + "all.jsonl -o calm");
    const auto wait_for_text = [&](std::string_view file, std::string_view text) {
        const bool found =
            wait_until([&] { return contains_text(read_file_or_empty(workspace, file), text); });
        INFO(text << " is not in " << file << "\n"
                  << read_file_or_empty(workspace, "messages.txt"));
        REQUIRE(found);
    };

    MockKafka kafka{workspace};
    kafka.send_events(format_jsonl(events, 0, 0.2));
    BackgroundProcess run{workspace, kafka_command + "--checkpoint state --checkpoint-every 200ms"};
    wait_for_text("out/alerts.jsonl", "Incident 1 has begun");

    kafka.stop_broker();
    wait_for_text("messages.txt", "trying again");
    kafka.start_broker();
    kafka.send_events(format_jsonl(events, 0.2, 0.4));
    wait_for_text("out/alerts.jsonl", "Incident 2 has begun");

    const std::string second_run = workspace.run_checked(kafka.get_counting_command()).stderr_text;
    CHECK_THAT(second_run, contains_substring("4,000 events"));
    kafka.send_events(format_jsonl(events, 0.4, 0.6));
    wait_for_text("out/alerts.jsonl", "Incident 3 has begun");

    run.stop_with_signal(SIGKILL);
    kafka.send_events(format_jsonl(events, 0.6));
    workspace.run_checked(kafka_command + "--checkpoint state --set log.follow=false");
    check_same_outputs(workspace, "calm", "out");
    check_topics(workspace, kafka, "calm");
    const std::string key =
        workspace.run_checked(kafka.get_kcat_command() + "-C -t alerts -c 1 -q -f %k").stdout_text;
    CHECK(workspace.read_json("calm/alerts.jsonl")[0]["id"].get<std::string>() == key);
}

TEST_CASE("a Kafka topic receives no row that a resumed run revises", "[kafka]") {
    const Workspace workspace;
    const TestEvents events = generate_events({});
    workspace.write_text("all.jsonl", format_jsonl(events));
    workspace.run_checked(live_command + "all.jsonl -o file");

    // The first run ends within the second disruption.
    const MockKafka kafka{workspace};
    kafka.send_events(format_jsonl(events, 0, 0.37));
    CHECK_THAT(workspace.run_checked(bounded_command + "--checkpoint state").stderr_text,
               contains_substring("not published"));
    const std::string provisional_cascades = workspace.read_text("out/cascades.jsonl");
    REQUIRE_FALSE(workspace.read_text("file/cascades.jsonl").starts_with(provisional_cascades));
    kafka.send_events(format_jsonl(events, 0.37));
    workspace.run_checked(bounded_command + "--checkpoint state");
    check_topics(workspace, kafka, "file");
    CHECK(std::ranges::count(kafka.read_distinct("cascades"), '\n') == 4);

    // Without a checkpoint, the end of the input is final.
    workspace.run_checked(bounded_command);
    for (const std::string topic : {"alerts", "cascades", "patterns"}) {
        CHECK(kafka.read_distinct(topic) == workspace.read_text("file/" + topic + ".jsonl"));
    }
    CHECK(workspace.read_json("file/patterns.jsonl").back()["round"] > 1);
}

TEST_CASE("a new Kafka run begins at `start`, whatever its group has committed", "[kafka]") {
    const Workspace workspace;
    MockKafka kafka{workspace};
    const TestEvents events = generate_events({.case_count = 20});
    const auto count_events = [&](const std::string& flags) {
        workspace.run_checked(kafka.get_counting_command() + flags);
        return workspace.read_json("count/events.jsonl").size();
    };
    kafka.send_events(format_jsonl(events, 0, 0.75));
    CHECK(count_events("--checkpoint first") == 75);
    CHECK(count_events("--checkpoint second") == 75);
    kafka.send_events(format_jsonl(events, 0.75));
    CHECK(count_events("--set log.start=committed") == 25);
    CHECK(count_events("--set log.start=latest") == 0);

    kafka.fail_next_commit();
    CHECK_THAT(workspace.run_checked(kafka.get_counting_command()).stderr_text,
               contains_substring("warning: log:") && contains_substring("Offset commit"));
}

TEST_CASE("messages that Kafka's retention deleted unread fail the run", "[kafka]") {
    const Workspace workspace;
    const MockKafka kafka{workspace};
    const std::string command = kafka.get_counting_command() + "--checkpoint state ";
    const std::string event = R"({"case":"1","activity":"A","time":"2024-01-01T00:00:00Z")";
    kafka.send_events(event + "}\n");
    workspace.run_checked(command);

    // The mock retains 5 MB of a partition.
    constexpr int sent_count = 70;
    std::string lines;
    for (int i = 0; i < sent_count; ++i) lines += event + std::string(100'000, ' ') + "}\n";
    kafka.send_events(lines);
    const CommandResult failed = workspace.run_shell(command);
    CHECK(failed.exit_code == 1);
    CHECK_THAT(failed.stderr_text, contains_substring("--set log.on_missing=skip"));

    const CommandResult skipped = workspace.run_checked(command + "--set log.on_missing=skip");
    const auto missing_count = 1 + sent_count - workspace.read_json("count/events.jsonl").size();
    CHECK_THAT(failed.stderr_text,
               contains_substring(fmt::format("deleted {} unread messages", missing_count)));
    CHECK_THAT(skipped.stderr_text,
               contains_substring(fmt::format("deleted by retention: {}\n", missing_count)));

    const MockKafka recreated{workspace};
    const CommandResult beyond_end =
        workspace.run_shell(recreated.get_counting_command() + "--checkpoint state");
    CHECK(beyond_end.exit_code == 1);
    CHECK_THAT(beyond_end.stderr_text, contains_substring("recreated or truncated"));
}

TEST_CASE("a row beyond Kafka's message size is sent in parts", "[kafka]") {
    const Workspace workspace;
    const MockKafka kafka{workspace};
    Json members = Json::array();
    for (int i = 0; i < 15'000; ++i) {
        members.push_back({{"case", fmt::format("\"名前\"{}", i)},
                           {"start", "2024-01-01T00:00:00Z"},
                           {"end", "2024-01-02T00:00:00Z"}});
    }
    const Json node{{"from", "A"}, {"to", "B"}, {"outliers", members.size()}, {"members", members}};
    workspace.write_text("large.json", Json{{"id", 7}, {"nodes", Json::array({node})}}.dump());
    workspace.write_text("large.toml", fmt::format(R"([stages]
rows = {{ type = "rows_source", data_type = "cascades", path = "large.json" }}
out = {{ type = "kafka_sink", inputs = ["rows"], brokers = "{}", topic = "cascades" }})",
                                                   kafka.get_address()));
    CHECK_THAT(workspace.run_checked("knockon run large.toml").stderr_text,
               contains_substring("rows sent in several parts: 1"));
    workspace.write_text("parts.jsonl", kafka.read_distinct("cascades"));
    const Json parts = workspace.read_json("parts.jsonl");
    std::string text;
    for (int number = 0; const Json& part : parts) {
        CHECK(part["key"] == "7");
        CHECK(part["part"] == ++number);
        CHECK(part["parts"] == parts.size());
        text += part["text"].get<std::string>();
    }
    const bool is_intact = Json::parse(text)["nodes"][0] == node;
    CHECK(is_intact);
}

TEST_CASE("a Kafka run that does not follow fails when the broker is down", "[kafka]") {
    const Workspace workspace;
    MockKafka kafka{workspace};
    kafka.stop_broker();
    const CommandResult run = workspace.run_shell("timeout 20 " + kafka.get_counting_command() +
                                                  "--set log.broker_timeout=1s");
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring("no response from " + kafka.get_address()));
}

TEST_CASE("Kafka's secrets come from the environment and appear in no output", "[kafka]") {
    const Workspace workspace;
    const MockKafka kafka{workspace};
    kafka.send_events("not JSON\n" + format_jsonl(generate_events({.case_count = 50})));
    const std::string command = kafka_command +
                                "--set log.follow=false --set log.on_bad_row=skip "
                                R"(--set 'log.secrets={"sasl.password"="TEST_SECRET"}' )";
    const CommandResult unset = workspace.run_shell(command);
    CHECK(unset.exit_code == 2);
    CHECK_THAT(unset.stderr_text, contains_substring("is not set"));
    const CommandResult written =
        workspace.run_shell(command + R"(--set 'log.settings={"sasl.password"="x"}')");
    CHECK(written.exit_code == 2);
    CHECK_THAT(written.stderr_text, contains_substring("in an environment variable"));

    const CommandResult run = workspace.run_checked(
        "TEST_SECRET=opensesame " + command +
        R"(--checkpoint state --set 'log.settings={debug="conf","client.rack"="backroom"}')");
    CHECK_THAT(run.stderr_text, contains_substring("250 events"));
    CHECK_THAT(run.stderr_text, contains_substring("bad rows skipped: 1"));
    CHECK_THAT(run.stderr_text, !contains_substring("opensesame"));
    CHECK(workspace.run_shell("grep -rlE 'opensesame|backroom' out state").stdout_text.empty());
}

}  // namespace knockon::test
