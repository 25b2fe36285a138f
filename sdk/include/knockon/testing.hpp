// Testing a component with a few rows and a line of options.
//
//     const auto found = knockon::testing::run_stage("my_detector", "limit = '2h'",
//                                                    {{"segments", R"({"case": "1", ...})"}});
//     KNOCKON_EXPECT(found.size() == 1 && found[0]["case"].text() == "1");
//
// Each call runs the knockon program on a small pipeline, so a test sees what a user would. Rows
// are JSON as json_sink writes it, one object a line. Options are what goes between the braces of
// a TOML table. Any test framework will do in place of KNOCKON_EXPECT.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <knockon/testing_json.hpp>
#include <sstream>

// The CMake function knockon_test_plugin sets these.
#ifndef KNOCKON_PROGRAM
#define KNOCKON_PROGRAM "knockon"
#endif
#ifndef KNOCKON_PLUGIN_FOLDER
#define KNOCKON_PLUGIN_FOLDER "."
#endif

namespace knockon::testing {

/// The pipeline is invalid or its run failed. `what()` is the program's error output.
class RunFailed final : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// One input of a stage.
struct Rows {
    std::string data_type;
    std::string json;
};

namespace detail {

/// The output of the latest run, printed when an expectation fails.
inline std::string latest_output;

/// A pipeline in a temporary directory.
class TestPipeline final {
public:
    TestPipeline() {
        if (mkdtemp(directory_.data()) == nullptr) throw RunFailed{"cannot create " + directory_};
    }
    TestPipeline(const TestPipeline&) = delete;
    TestPipeline& operator=(const TestPipeline&) = delete;
    ~TestPipeline() {
        std::error_code ignored;
        std::filesystem::remove_all(directory_, ignored);
    }

    void add_stage(const std::string& name, const std::string& type, const std::string& settings) {
        stages_ += name + " = { type = '" + type + "', " + settings + " }\n";
    }

    void add_source(const std::string& name, const Rows& rows) {
        std::ofstream{directory_ + '/' + name} << rows.json;
        add_stage(name, "rows_source",
                  "data_type = '" + rows.data_type + "', path = '" + name + "'");
    }

    Json run(const std::string& output) {
        add_stage("result", "json_sink", "inputs = ['" + output + "'], path = 'result.json'");
        std::ofstream{directory_ + "/test.toml"} << stages_;
        if (!run_process({KNOCKON_PROGRAM, "run", directory_ + "/test.toml", "--quiet", "--output",
                          directory_, "--plugin-dir", KNOCKON_PLUGIN_FOLDER})) {
            throw RunFailed{read_file("messages")};
        }
        return Json{latest_output = read_file("result.json")};
    }

private:
    bool run_process(std::vector<std::string> command) const {
        std::vector<char*> arguments(command.size() + 1);
        for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
        const std::string messages = directory_ + "/messages";
        posix_spawn_file_actions_t streams;
        posix_spawn_file_actions_init(&streams);
        posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, messages.c_str(),
                                         O_WRONLY | O_CREAT, 0600);
        pid_t child = 0;
        const int error =
            posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&streams);
        if (error != 0) throw RunFailed{"cannot start " + command[0]};
        int status = 1;
        waitpid(child, &status, 0);
        return status == 0;
    }

    std::string read_file(const char* name) const {
        std::ostringstream text;
        text << std::ifstream{directory_ + '/' + name}.rdbuf();
        return text.str();
    }

    std::string directory_ = std::filesystem::temp_directory_path() / "knockon-test-XXXXXX";
    std::string stages_ = "[stages]\n";
};

inline std::string prefix_with_comma(const std::string& options) {
    return options.empty() ? "" : ", " + options;
}

inline void expect(bool is_satisfied, const char* condition, const char* file, int line) {
    if (is_satisfied) return;
    std::fprintf(stderr, "%s:%d: expected %s\nThe latest run gave:\n%s", file, line, condition,
                 latest_output.c_str());
    std::exit(EXIT_FAILURE);
}

}  // namespace detail

/// Returns the rows of a stage's or detector's `output`; by default its first.
inline Json run_stage(const std::string& type, const std::string& options,
                      const std::vector<Rows>& inputs, const std::string& output = "") {
    detail::TestPipeline pipeline;
    std::string names;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const std::string name = "input_" + std::to_string(i + 1);
        pipeline.add_source(name, inputs[i]);
        names += '\'' + name + "',";
    }
    pipeline.add_stage("tested", type,
                       "inputs = [" + names + ']' + detail::prefix_with_comma(options));
    return pipeline.run(output.empty() ? "tested" : "tested." + output);
}

/// Returns the cascades of two or more nodes that a rule builds from `outliers`, with an
/// `activity_threshold` of 7 days.
inline Json run_rule(const std::string& type, const std::string& options,
                     const std::string& outliers) {
    const std::string rule =
        "rule = { type = '" + type + '\'' + detail::prefix_with_comma(options) + " }";
    return run_stage("cascade_builder", "activity_threshold = '7d', " + rule,
                     {{"outliers", outliers}});
}

/// Clusters `cascades` with a distance: those at most `eps` apart share a pattern.
inline Json run_distance(const std::string& type, const std::string& options, double eps,
                         const std::string& cascades) {
    std::ostringstream settings;
    settings.precision(17);
    settings << "min_points = 1, eps = " << eps << ", distance = { type = '" << type << '\''
             << detail::prefix_with_comma(options) << " }";
    return run_stage("dbscan", settings.str(), {{"cascades", cascades}});
}

}  // namespace knockon::testing

/// If the condition is false, prints its source location and the latest run's output, and exits.
#define KNOCKON_EXPECT(...) \
    knockon::testing::detail::expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
