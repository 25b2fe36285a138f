#include "support/workspace.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "support/catch.hpp"

namespace knockon::test {

namespace fs = std::filesystem;

fs::path get_source_directory() {
    return KNOCKON_SOURCE_DIR;
}
fs::path get_build_directory() {
    return KNOCKON_BUILD_DIR;
}

void report_missing_prerequisite(std::string_view reason) {
    if (std::getenv("CI") != nullptr) FAIL("CI permits no skipped test: " << reason);
    WARN("skipped: " << reason);
}

std::optional<fs::path> find_shared_file(std::string_view relative) {
    const char* data_directory = std::getenv("KNOCKON_DATA");
    const fs::path file = get_source_directory() /
                          (data_directory != nullptr ? data_directory : "../shared") / relative;
    if (exists(file)) return canonical(file);
    report_missing_prerequisite(fmt::format("KNOCKON_DATA has no {}", relative));
    return std::nullopt;
}

std::string read_file(const fs::path& file) {
    const std::ifstream stream{file, std::ios::binary};
    if (!stream) throw std::runtime_error{"cannot read " + file.string()};
    std::ostringstream content;
    content << stream.rdbuf();
    return content.str();
}

Workspace::Workspace() {
    std::string name = fs::temp_directory_path() / "knockon-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot create " + name};
    root_ = fs::path{name} / "work";
    create_directory(root_);
}

Workspace::~Workspace() {
    std::error_code ignored;
    remove_all(root_.parent_path(), ignored);
}

void Workspace::write_text(std::string_view name, std::string_view content) const {
    create_directories(get_path(name).parent_path());
    std::ofstream{get_path(name), std::ios::binary} << content;
}

Json Workspace::read_json(std::string_view name) const {
    if (!name.ends_with(".jsonl")) return Json::parse(read_text(name));
    Json rows = Json::array();
    std::istringstream lines{read_text(name)};
    for (std::string line; std::getline(lines, line);) rows.push_back(Json::parse(line));
    return rows;
}

CommandResult Workspace::run_shell(std::string_view command) const {
    write_text("../command", command);
    const std::string line =
        fmt::format("cd '{}' && PATH='{}':\"$PATH\" bash ../command </dev/null >../out 2>../err",
                    root_.string(), (get_build_directory() / "bin").string());
    // NOLINTNEXTLINE(bugprone-command-processor): the tests run shell commands.
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), read_text("../out"), read_text("../err")};
}

CommandResult Workspace::run_checked(std::string_view command) const {
    CommandResult result = run_shell(command);
    INFO(command << "\n" << result.stdout_text << result.stderr_text);
    REQUIRE(result.exit_code == 0);
    return result;
}

}  // namespace knockon::test
