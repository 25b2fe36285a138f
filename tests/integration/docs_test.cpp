// Executes the code blocks of the manual. For one page: integration_tests -c docs/NAME.md
//
// A page's blocks form one `bash -e` script, in a directory with example logs. A `sh` block is run,
// and a `toml` block is validated. A `toml` or `cpp` block whose first line is a comment with a
// file name is saved under that name.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

namespace fs = std::filesystem;

struct CodeBlock {
    std::string language;
    int line;
    std::string text;
};

std::vector<CodeBlock> parse_code_blocks(const std::string& page) {
    std::vector<CodeBlock> blocks;
    std::istringstream lines{page};
    std::optional<std::size_t> indent;
    int line_number = 1;
    for (std::string line; std::getline(lines, line); ++line_number) {
        const std::size_t first = std::min(line.find_first_not_of(' '), line.size());
        if (line.compare(first, 3, "```") == 0) {
            indent = indent ? std::nullopt : std::optional{first};
            if (indent) blocks.push_back({line.substr(first + 3), line_number, ""});
        } else if (indent) {
            blocks.back().text += line.substr(std::min(first, *indent)) + '\n';
        }
    }
    return blocks;
}

std::vector<std::string> split_words(const std::string& text) {
    std::istringstream stream{text};
    return {std::istream_iterator<std::string>{stream}, {}};
}

/// Whether `block` installs packages or rebuilds the project.
bool modifies_machine(const CodeBlock& block) {
    return block.language == "sh" &&
           std::ranges::any_of(split_words(block.text), [](const auto& word) {
               return word == "./dev" || word == "apt" || word == "apt-get" || word == "sudo";
           });
}

/// Empty unless the first line is like `# name.toml` or `// name.cpp`.
std::string get_file_name(const CodeBlock& block) {
    const auto words = split_words(block.text.substr(0, block.text.find('\n')));
    return words.size() == 2 && words[1].ends_with('.' + block.language) ? words[1] : "";
}

std::string make_commands(const CodeBlock& block) {
    if (block.language == "sh") return block.text;
    std::string name = get_file_name(block);
    if (block.language == "toml" && name.empty()) name = "unnamed-block.toml";
    if (name.empty()) return "";
    const std::string save =
        fmt::format("cat >{} <<'END_OF_BLOCK'\n{}END_OF_BLOCK\n", name, block.text);
    return block.language == "toml" ? fmt::format("{}knockon validate {}\n", save, name) : save;
}

/// Returns one simulated log as log.csv, log.xes and the time-ordered events.jsonl.
const Workspace& get_example_logs() {
    static const Workspace logs;
    if (logs.has_file("events.jsonl")) return logs;
    logs.write_text("../logs.toml", R"([stages]
        log = { type = "simulate", cases = 2000 }
        csv = { type = "csv_sink", inputs = ["log"], path = "log.csv" }
        xes = { type = "xes_sink", inputs = ["log"], path = "log.xes" }
        json = { type = "json_sink", inputs = ["log"], path = "../log.json" })");
    logs.run_checked("knockon run ../logs.toml -o .");
    std::vector<std::pair<std::string, std::string>> events;
    for (Json& trace : logs.read_json("../log.json")) {
        for (Json& event : trace["events"]) {
            event["case"] = trace["case"];
            // Without its zone, a whole second sorts before its fractions.
            const std::string time = event["time"];
            events.emplace_back(time.substr(0, time.size() - 1), event.dump() + '\n');
        }
    }
    std::ranges::stable_sort(events, {},
                             [](const auto& event) -> const auto& { return event.first; });
    std::string lines;
    for (const auto& event : events) lines += event.second;
    logs.write_text("events.jsonl", lines);
    return logs;
}

void run_page(const std::string& page) {
    const Workspace workspace;
    const auto blocks = parse_code_blocks(read_file(get_source_directory() / page));
    const auto shared = find_shared_file("data");
    if (shared) create_directory_symlink(shared->parent_path(), workspace.get_path("shared"));
    std::string script;
    for (const CodeBlock& block : blocks) {
        const std::string location = fmt::format("{}:{}", page, block.line);
        const std::string commands = make_commands(block);
        if (commands.empty() || modifies_machine(block)) continue;
        if (!shared && block.text.contains("shared/")) continue;
        script += fmt::format("echo '--- {}' >&2\n{}", location, commands);
    }
    if (script.empty()) return;
    copy(get_example_logs().get_path(), workspace.get_path());
    workspace.write_text("../page.sh", script);
    const CommandResult result = workspace.run_shell("timeout 300 bash -e ../page.sh");
    INFO(result.stderr_text.substr(
        std::min(result.stderr_text.rfind("--- " + page), result.stderr_text.size())));
    CHECK(result.exit_code == 0);
}

/// Returns the NAME of each `knockon_add_builtin(NAME ...)` below plugins/.
std::set<std::string> list_declared_plugins() {
    constexpr std::string_view call = "knockon_add_builtin(";
    std::set<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator{get_source_directory() / "plugins"}) {
        if (entry.path().filename() != "CMakeLists.txt") continue;
        for (const std::string& word : split_words(read_file(entry.path()))) {
            if (word.starts_with(call)) names.insert(word.substr(call.size()));
        }
    }
    return names;
}

}  // namespace

TEST_CASE("the commands and pipelines of the manual work") {
    std::set<std::string> pages;
    if (exists(get_source_directory() / "README.md")) pages.insert("README.md");
    for (const auto& entry : fs::recursive_directory_iterator{get_source_directory() / "docs"}) {
        if (entry.path().extension() == ".md")
            pages.insert(relative(entry.path(), get_source_directory()));
    }
    for (const std::string& page : pages) {
        DYNAMIC_SECTION(page) {
            run_page(page);
        }
    }
}

TEST_CASE("the component reference is current") {
    std::set<std::string> unbuilt = list_declared_plugins();
    REQUIRE_FALSE(unbuilt.empty());
    for (const auto& entry :
         fs::directory_iterator{get_build_directory() / "lib/knockon/plugins"}) {
        if (entry.path().extension() != ".so") continue;
        // Fails if the names are derived wrongly, which would otherwise skip the comparison.
        INFO(entry.path() << " has no knockon_add_builtin call");
        REQUIRE(unbuilt.erase(entry.path().stem()) == 1);
    }
    if (!unbuilt.empty()) {
        report_missing_prerequisite(fmt::format("the plugin {} is not built", *unbuilt.begin()));
        return;
    }
    const CommandResult difference = Workspace{}.run_shell(
        fmt::format("KNOCKON_PLUGIN_PATH= knockon reference | diff '{}/docs/components.md' -",
                    get_source_directory().string()));
    INFO(difference.stdout_text << "To renew it: build/bin/knockon reference > docs/components.md");
    CHECK(difference.exit_code == 0);
}

}  // namespace knockon::test
