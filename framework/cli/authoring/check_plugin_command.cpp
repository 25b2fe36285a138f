// The parent process never loads the library, so a plugin's crash cannot truncate the report.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/dll/library_info.hpp>

#include "authoring/probes.hpp"
#include "authoring/stage_checks.hpp"
#include "commands/arguments.hpp"
#include "commands/commands.hpp"
#include "process/client.hpp"

namespace knockon::host {
namespace {

namespace fs = std::filesystem;

class TemporaryDirectory final {
public:
    TemporaryDirectory() {
        if (mkdtemp(path_.data()) != nullptr) return;
        throw std::system_error{errno, std::generic_category(), "cannot create " + path_};
    }
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    fs::path path() const { return path_; }

private:
    std::string path_ = fs::temp_directory_path() / "knockon-check-XXXXXX";
};

std::string check_exports(const fs::path& file) {
    std::vector<std::string> extra_symbols = boost::dll::library_info{file}.symbols();
    std::erase(extra_symbols, "knockon_plugin");
    if (extra_symbols.empty()) return "only knockon_plugin";
    throw std::runtime_error{
        fmt::format("{} more than knockon_plugin, such as {}; these can clash with the host's. "
                    "Build it with knockon_add_plugin, or link it with exports.map",
                    extra_symbols.size(), extra_symbols[0])};
}

void check_library(const fs::path& file, const Arguments& arguments, const CheckRunner& runner) {
    std::optional<Registry> registry;
    std::vector<std::string> names;
    const bool is_loaded = runner.run_check("loading", [&] {
        registry.emplace(make_registry(arguments.plugin_directories)).add_library(file);
        for (const ComponentInfo* entry : registry->list_components()) {
            if (entry->file == file) names.emplace_back(entry->get_name());
        }
        for (const auto& [rejected, cause] : registry->get_rejections()) {
            if (rejected == file) throw std::runtime_error{cause};
        }
        return fmt::format("ABI version {}", KNOCKON_ABI_VERSION);
    });
    if (!is_loaded) return;
    runner.run_check("exports", [&] { return check_exports(file); });
    runner.run_check("names", [&] {
        if (names.empty()) throw std::runtime_error{"it has no component"};
        for (const std::string& name : names) {
            if (!is_bare_key(name)) {
                throw std::runtime_error{
                    fmt::format("\"{}\": a name has only letters, digits, _ and -", name)};
            }
            runner.add_component(registry->get_component(name).get_name());
        }
        return "no other component has them";
    });
}

void add_undocumented(const std::vector<OptionInfo>& options,
                      std::vector<std::string>& undocumented) {
    for (const OptionInfo& option : options) {
        if (*option.help == '\0') undocumented.push_back(fmt::format("option \"{}\"", option.name));
        add_undocumented(option.members, undocumented);
    }
}

std::string check_help(const ComponentInfo& component) {
    std::vector<std::string> undocumented;
    if (*component.abi.summary == '\0') undocumented.emplace_back("the component");
    add_undocumented(component.options, undocumented);
    for (const auto* ports : {&component.inputs, &component.outputs}) {
        for (const PortInfo& port : *ports) {
            if (*port.help == '\0') undocumented.push_back(fmt::format("port \"{}\"", port.name));
        }
    }
    if (!undocumented.empty())
        throw std::runtime_error{"there is none for " + join_strings(undocumented)};
    return "it has a summary, and help for every option and port";
}

/// Required options get no generated value, which could refer to a real file or server.
void require_options(const ComponentUnderTest& subject) {
    std::vector<std::string> flags;
    for (const OptionInfo& option : subject.component.options) {
        const bool reads_stdin =
            option.kind == KNOCKON_OPTION_INPUT_FILE && is_default_standard_stream(option);
        const bool is_required = option.has_flag(KNOCKON_REQUIRED) || reads_stdin;
        if (is_required && option.kind != KNOCKON_OPTION_OUTPUT_FILE &&
            !subject.is_set(option.name)) {
            flags.push_back(
                fmt::format("--set {}.{}=…", subject.component.get_name(), option.name));
        }
    }
    if (!flags.empty()) throw CheckSkipped{"it cannot be run without " + join_strings(flags, " ")};
}

void check_strategy(const ComponentUnderTest& subject, const CheckRunner& runner) {
    const ComplianceInput input{subject.component.get_kind() == "rule" ? "outliers" : "cascades"};
    for (const char* contract : contract_names) {
        runner.run_check(contract, [&] {
            ComplianceRun compliance_run{subject, {.inputs = {input}, .contract = contract}};
            compliance_run.run_to_completion();
            return compliance_run.get_tested_stage().results.at(0);
        });
    }
}

void check_component(const std::string& name, const fs::path& file, const Arguments& arguments,
                     const fs::path& scratch, const CheckRunner& runner) {
    std::optional<Registry> registry;
    std::optional<ComponentUnderTest> subject;
    runner.run_check("help", [&] {
        registry.emplace(make_registry(arguments.plugin_directories)).add_library(file);
        registry->add_loaded_library("check-plugin", make_probe_library());
        subject.emplace(ComponentUnderTest{*registry, registry->get_component(name),
                                           arguments.overrides, scratch});
        std::erase_if(subject->overrides,
                      [&](const Override& entry) { return !entry.key.starts_with(name + '.'); });
        return check_help(subject->component);
    });
    const bool can_run = subject && runner.run_check("running", [&] {
        const std::string_view kind = subject->component.get_kind();
        if (kind != "stage" && kind != "rule" && kind != "distance") {
            throw CheckSkipped{fmt::format("knockon does not know how to call a {}", kind)};
        }
        require_options(*subject);
        return subject->overrides.empty() ? "with its default options" : "with the options given";
    });
    if (can_run) (subject->component.is_stage() ? check_stage : check_strategy)(*subject, runner);
}

class ReportPrinter final {
public:
    void print_report(const std::string& heading, const CheckReport& report) {
        fmt::print("{}\n", heading);
        for (const auto& [check_status, title, detail] : report.results) {
            ++counts_[check_status];
            const char* status_text = check_status == CheckStatus::passed   ? "ok"
                                      : check_status == CheckStatus::failed ? "FAILED"
                                                                            : "not checked";
            fmt::print("  {:<12} {}: {}\n", status_text, title,
                       boost::replace_all_copy(detail, "\n", "\n" + std::string(17, ' ')));
        }
    }

    void print_totals(const std::string& file) {
        fmt::print("\n{} passed, {} failed, {} not checked\n", counts_[CheckStatus::passed],
                   counts_[CheckStatus::failed], counts_[CheckStatus::not_checked]);
        std::fflush(stdout);
        if (counts_[CheckStatus::failed] > 0) throw std::runtime_error{file + " failed its check"};
    }

private:
    std::map<CheckStatus, std::size_t> counts_;
};

}  // namespace

void execute_check_plugin(const Arguments& arguments) {
    const std::string& library_path = arguments.operands[0];
    if (!fs::is_regular_file(library_path)) {
        throw UsageError{fmt::format("{} is not a file; name the plugin's .so file", library_path)};
    }
    const fs::path file = fs::canonical(library_path);
    const CheckReport library = run_checks_in_child(
        [&](const CheckRunner& runner) { check_library(file, arguments, runner); },
        arguments.timeout);
    for (const Override& override_entry : arguments.overrides) {
        const std::string name = override_entry.key.substr(0, override_entry.key.find('.'));
        if (library.components.empty() || std::ranges::contains(library.components, name)) continue;
        throw UsageError{{override_entry.flag},
                         fmt::format("{} has no component \"{}\"{}", library_path, name,
                                     suggest_name(name, library.components, "it has"))};
    }

    ReportPrinter printer;
    printer.print_report(library_path, library);
    for (const std::string& name : library.components) {
        const TemporaryDirectory scratch;
        const auto checks = [&](const CheckRunner& runner) {
            check_component(name, file, arguments, scratch.path(), runner);
        };
        printer.print_report(name, run_checks_in_child(checks, arguments.timeout));
    }
    printer.print_totals(library_path);
}

}  // namespace knockon::host
