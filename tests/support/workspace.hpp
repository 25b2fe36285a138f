// Runs the built program in a temporary directory.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace knockon::test {

using Json = nlohmann::json;

struct CommandResult {
    int exit_code = 0;
    std::string stdout_text;
    std::string stderr_text;
};

std::filesystem::path get_source_directory();
std::filesystem::path get_build_directory();

/// Reports the test as skipped for a missing tool or data set. Fails it if `CI` is set.
void report_missing_prerequisite(std::string_view reason);

/// Resolves a path under KNOCKON_DATA. If it is absent, reports the test as skipped.
std::optional<std::filesystem::path> find_shared_file(std::string_view relative);

std::string read_file(const std::filesystem::path& file);

/// A temporary directory that the destructor removes.
class Workspace final {
public:
    Workspace();
    ~Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    std::filesystem::path get_path(std::string_view name = "") const { return root_ / name; }
    void write_text(std::string_view name, std::string_view content) const;
    std::string read_text(std::string_view name) const { return read_file(get_path(name)); }
    bool has_file(std::string_view name) const { return exists(get_path(name)); }

    /// Parses a JSON file, or a .jsonl file as an array of its lines.
    Json read_json(std::string_view name) const;

    /// Runs `command` with bash in this directory, with the built `knockon` first on the PATH.
    CommandResult run_shell(std::string_view command) const;

    /// Like `run_shell`, but fails the test with the command's output unless it exits with 0.
    CommandResult run_checked(std::string_view command) const;

private:
    std::filesystem::path root_;
};

}  // namespace knockon::test
