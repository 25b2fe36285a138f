#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <sstream>

#include "commands/arguments.hpp"
#include "commands/commands.hpp"
#include "process/client.hpp"
#include "process/console.hpp"

namespace knockon::host {
namespace {

namespace fs = std::filesystem;

/// The plugin name is also a build target name, and CMake reserves these.
constexpr std::string_view reserved_targets[] = {
    "all",  "clean",      "depend",  "edit_cache",    "help",          "install",
    "test", "preinstall", "package", "rebuild_cache", "package_source"};

void check_plugin_name(const std::string& name, const Arguments& arguments) {
    if (!is_bare_key(name) || std::isalpha(static_cast<unsigned char>(name[0])) == 0) {
        throw UsageError{fmt::format(
            "\"{}\" cannot name a component: start with a letter, and use only letters, digits, "
            "_ and -. It is created in the current directory",
            name)};
    }
    if (std::ranges::contains(reserved_targets, name)) {
        throw UsageError{fmt::format("CMake reserves the name \"{}\"; choose another", name)};
    }
    if (exists(fs::symlink_status(name))) {
        throw UsageError{fmt::format("{} exists already; choose another name", name)};
    }
    Registry registry = make_registry(arguments.plugin_directories);
    for (const ComponentInfo* component : registry.list_components()) {
        if (component->get_name() != name) continue;
        throw UsageError{fmt::format("{} has a component called \"{}\"; choose another name",
                                     component->file.string(), name)};
    }
}

void write_from_template(const fs::path& source, const std::string& name) {
    std::ostringstream content;
    content << std::ifstream{source}.rdbuf();
    std::string text = content.str();
    boost::replace_all(text, "@NAME@", name);
    boost::replace_all(text, "@KNOCKON_VERSION@", KNOCKON_VERSION);
    boost::replace_all(text, "@KNOCKON_ROOT@", locate_installation().root.string());
    const fs::path target = name / source.filename();
    if (std::ofstream{target} << text << std::flush) return;
    throw std::system_error{errno, std::generic_category(), "cannot write " + target.string()};
}

}  // namespace

void execute_new_plugin(const Arguments& arguments) {
    const std::string& name = arguments.operands[0];
    const std::vector<std::string> kinds{"stage", "detector", "rule", "distance"};
    const std::string kind = arguments.kind.value_or("stage");
    if (!std::ranges::contains(kinds, kind)) {
        throw UsageError{{"--kind " + kind},
                         "there is no such kind" + suggest_name(kind, kinds, "there are")};
    }
    check_plugin_name(name, arguments);

    fs::create_directory(name);
    try {
        for (const std::string& part : {std::string{"common"}, kind}) {
            for (const auto& entry : fs::directory_iterator{
                     locate_installation().get_share_directory() / "templates" / part}) {
                write_from_template(entry.path(), name);
            }
        }
    } catch (const std::exception&) {
        fs::remove_all(name);
        throw;
    }
    console::log_info(
        fmt::format("Wrote the {1} \"{0}\" to {0}/plugin.cpp. To build, test and run it:\n\n"
                    "  cd {0}\n"
                    "  cmake -B build && cmake --build build\n"
                    "  ctest --test-dir build --output-on-failure\n"
                    "  knockon run pipeline.toml --plugin-dir build",
                    name, kind));
}

}  // namespace knockon::host
