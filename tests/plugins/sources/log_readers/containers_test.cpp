// Encodings, compression, archives, and logs of several files.
#include "read_log.hpp"

namespace knockon::test {
namespace {

const std::string january_csv = "case,activity,time\n1,Öffnen,2021-01-01\n2,Öffnen,2021-01-02\n";
const Lines january_events{"1 Öffnen 2021-01-01T00:00:00Z", "2 Öffnen 2021-01-02T00:00:00Z"};

/// Runs `setup` beside january.csv, and reads `path`.
ReadResult read_after_setup(std::string_view setup, std::string_view path,
                            std::string_view flags = "") {
    const Workspace workspace;
    workspace.write_text("january.csv", january_csv);
    workspace.run_checked(setup);
    CommandResult run = run_reader(workspace, path, flags);
    UNSCOPED_INFO(run.stderr_text);
    Json traces = run.exit_code == 0 ? workspace.read_json("log.json") : Json{};
    return {std::move(run), std::move(traces)};
}

std::string get_error_after_setup(std::string_view setup, std::string_view path,
                                  std::string_view flags = "") {
    const ReadResult result = read_after_setup(setup, path, flags);
    CHECK(result.run.exit_code != 0);
    return result.run.stderr_text;
}

TEST_CASE("a byte order mark selects the encoding of every text format") {
    const std::string encoding = GENERATE("utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be");
    const std::string text = GENERATE(
        as<std::string>{}, "case\tactivity\ttime\r\n1\tÖffnen\t2021-01-01\r\n",
        R"([{"case": 1, "activity": "Öffnen", "time": "2021-01-01"}])",
        R"(<log><trace><string key="concept:name" value="1"/><event><string key="concept:name" )"
        R"(value="Öffnen"/><date key="time:timestamp" value="2021-01-01"/></event></trace></log>)");
    CAPTURE(encoding, text);
    const std::string setup =
        fmt::format("printf %s '\xEF\xBB\xBF{}' | iconv -f utf-8 -t {} > log", text, encoding);
    CHECK(read_after_setup(setup, "log", "--set log.encoding=windows-1252").format_events() ==
          Lines{january_events[0]});
}

TEST_CASE("compressed files and archives are recognized by their content") {
    const std::string setup = GENERATE(
        "zstd < january.csv > log", "xz < january.csv > log", "bzip2 -1 < january.csv > log",
        "(head -n 2 january.csv | zstd; tail -n 1 january.csv | zstd) > log",
        "tar cf log january.csv", "tar cJf log ./january.csv", "tar --zstd -cf log january.csv",
        "gzip january.csv; echo text > README.txt; zip -q - january.csv.gz README.txt | cat > log",
        "mkdir __MACOSX; echo x > __MACOSX/._j.csv; zip -qr a __MACOSX january.csv; mv a.zip log",
        "mv january.csv März.txt; LC_ALL=C.UTF-8 zip -q a März.txt; mv a.zip log");
    CAPTURE(setup);
    CHECK(read_after_setup(setup, "log").format_events() == january_events);
}

TEST_CASE("an archive is read from a pipe") {
    const Workspace workspace;
    workspace.write_text("january.csv", january_csv);
    workspace.run_checked("zip -q log january.csv; mkfifo pipe");
    workspace.run_checked("(timeout 10 dd if=log.zip of=pipe status=none &) > /dev/null 2>&1");
    REQUIRE(run_reader(workspace, "pipe").exit_code == 0);
    CHECK(ReadResult{{}, workspace.read_json("log.json")}.format_events() == january_events);
}

TEST_CASE("truncated compressed data and archives are rejected") {
    const std::string compress =
        GENERATE("zstd -c", "xz -c", "bzip2 -1 -c", "zip -q -", "tar -b 1 -cf -");
    const int removed_bytes = GENERATE(1100, 3000);
    CAPTURE(compress, removed_bytes);
    const std::string setup = fmt::format(
        "seq -f '%g,A,2021-01-01' 20000 >> january.csv; {} january.csv > complete; "
        "head -c -{} complete > log",
        compress, removed_bytes + (compress.starts_with("tar") ? 512 : 0));
    CHECK_THAT(get_error_after_setup(setup, "log"), contains_substring("truncated"));
}

TEST_CASE("an archive with several logs requires the option entry") {
    const std::string setup =
        "printf 'case,activity,time\\n1,B,2021-02-01\\n' > february.csv; echo text > notes.txt; "
        "zip -q log january.csv february.csv notes.txt";
    CHECK_THAT(get_error_after_setup(setup, "log.zip"),
               contains_substring(R"(several logs: "january.csv", "february.csv"; choose)"));
    CHECK(read_after_setup(setup, "log.zip", "--set log.entry=january.csv").format_events() ==
          january_events);
    CHECK(read_after_setup(setup, "log.zip", "--set 'log.entry=*'").format_events() ==
          Lines{january_events[0], "1 B 2021-02-01T00:00:00Z", january_events[1]});
    CHECK_THAT(get_error_after_setup(setup, "log.zip", "--set log.entry=march.csv"),
               contains_substring(R"(has no entry "march.csv")"));
}

TEST_CASE("encrypted and nested archives are rejected with their cause") {
    CHECK_THAT(get_error_after_setup("zip -q -P secret log january.csv", "log.zip"),
               contains_substring("log.zip/january.csv is encrypted"));
    CHECK_THAT(get_error_after_setup("zip -q inner january.csv; zip -q log inner.zip", "log.zip"),
               contains_substring("an archive inside an archive"));
}

TEST_CASE("data beyond the limit of expansion is rejected") {
    const std::string pad = "head -c 80M /dev/zero | tr '\\0' '\\n' | cat january.csv - | zstd";
    CHECK_THAT(get_error_after_setup(pad + " > log.zst", "log.zst"),
               contains_substring("more than 64 MiB plus 200 times"));
    CHECK(read_after_setup(pad + " > log.zst", "log.zst", "--set log.max_expansion=1000000")
              .format_events() == january_events);
    CHECK_THAT(
        get_error_after_setup("truncate -s 100G january.csv; tar -Scf log january.csv", "log"),
        contains_substring("max_expansion"));
}

TEST_CASE("an entry is not extracted under its name") {
    const Workspace workspace;
    workspace.write_text("january.csv", january_csv);
    workspace.run_checked("tar -Pczf log.tgz --transform \"s,.*,$PWD/extracted.csv,\" january.csv");
    CHECK(run_reader(workspace, "log.tgz").exit_code == 0);
    CHECK_FALSE(workspace.has_file("extracted.csv"));
}

TEST_CASE("a directory is one log, whose cases span files with other columns and formats") {
    const ReadResult log = read_after_setup(R"(
        mkdir logs; cd logs; echo text > README.md; touch .hidden.csv
        printf 'case,activity,time,cost\n1,B,2021-01-02,5\n2,A,2021-01-01,6\n' > part2.csv
        printf 'zip;Time;user;Activity;cost;Case ID\nx;2021-01-01;Ann;A;7;1\n' | gzip > part3.csv.gz
        echo '{"activity": "A", "case": 3, "time": "2021-01-05", "zip": "y"}' > part10.jsonl
        echo '<log><trace><event><string key="concept:name" value="C"/><int key="cost" value="8"/>
              <date key="time:timestamp" value="2021-01-03T01:00:00+01:00"/></event>
              <string key="concept:name" value="2"/></trace></log>' > part11.xes)",
                                            "logs");
    CHECK(log.traces == Json::parse(R"([
        {"case": "1", "events": [
            {"activity": "A", "time": "2021-01-01T00:00:00Z", "resource": "Ann", "cost": 7,
             "zip": "x"},
            {"activity": "B", "time": "2021-01-02T00:00:00Z", "cost": 5}]},
        {"case": "2", "events": [{"activity": "A", "time": "2021-01-01T00:00:00Z", "cost": 6},
                                 {"activity": "C", "time": "2021-01-03T00:00:00Z", "cost": 8}]},
        {"case": "3", "events": [{"activity": "A", "time": "2021-01-05T00:00:00Z", "zip": "y"}]}
    ])"));
    CHECK_THAT(log.run.stderr_text, contains_substring(R"(not read from logs: "README.md")"));
}

TEST_CASE("a log beside its copy in another format is an error") {
    CHECK_THAT(get_error_after_setup("mkdir logs; touch logs/log.csv logs/log.jsonl", "logs"),
               contains_substring("would count twice"));
}

TEST_CASE("one file resolves the order of day and month for all files") {
    const std::string setup = R"(mkdir logs; cd logs
        printf 'case,activity,time\n1,A,01/02/2021\n' > 1.csv
        printf 'time,case,activity\n2021-01-05,2,A\n' > 2.csv
        printf 'activity,case,time\nB,1,01/13/2021\n' > 3.csv
        printf 'case,activity,time\n3,A,03/04/2021\n' > 4.csv)";
    CHECK(read_after_setup(setup, "logs").format_events() ==
          Lines{"1 A 2021-01-02T00:00:00Z", "1 B 2021-01-13T00:00:00Z", "2 A 2021-01-05T00:00:00Z",
                "3 A 2021-03-04T00:00:00Z"});
    CHECK_THAT(get_error_after_setup(setup + "; rm 3.csv", "logs"),
               contains_substring("logs/1.csv:2: "));
    CHECK_THAT(get_error_after_setup(setup + "; echo 3,B,13/04/2021 >> 4.csv", "logs"),
               contains_substring("line 2 of logs/3.csv"));
}

TEST_CASE("an error in one of several files names that file") {
    const std::string setup = "mkdir logs; cd logs; cp ../january.csv a.csv; ";
    CHECK_THAT(get_error_after_setup(setup + "(cat a.csv; echo 3,A,never) > b.csv", "logs"),
               contains_substring("logs/b.csv:4: "));
    CHECK_THAT(get_error_after_setup(setup + "printf 'case,activity\\n1,B\\n' > b.csv", "logs"),
               contains_substring("logs/b.csv has no time"));
    CHECK_THAT(get_error_after_setup(setup + "gzip -k a.csv", "logs"),
               contains_substring("would count twice"));
    CHECK_THAT(get_error_after_setup("mkdir logs", "logs"), contains_substring("has no log"));
}

TEST_CASE("empty files among several are counted") {
    const ReadResult log = read_after_setup(
        "mkdir logs; cd logs; touch a.jsonl c.csv; cp ../january.csv b.csv", "logs");
    CHECK(log.format_events() == january_events);
    CHECK_THAT(log.run.stderr_text, contains_substring("empty files skipped: 2"));
}

}  // namespace
}  // namespace knockon::test
