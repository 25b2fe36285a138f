// The commands that list and describe components.
#include <fmt/core.h>

#include <algorithm>
#include <knockon/schema.hpp>

#include "commands/arguments.hpp"
#include "commands/commands.hpp"
#include "pipeline/scalars.hpp"
#include "process/client.hpp"

namespace knockon::host {
namespace {

std::string get_section_heading(const ComponentInfo& component) {
    if (!component.is_stage())
        return fmt::format("Strategies for a `{}` slot", component.get_kind());
    if (component.inputs.empty()) return "Sources";
    return component.outputs.empty() ? "Stages that write" : "Stages";
}

std::string format_port_types(const PortInfo& port) {
    return fmt::format(
        "{}{}{}",
        port.accepts_any_type() ? "any type" : join_strings(port.get_type_names(), " or "),
        port.has_flag(KNOCKON_PORT_MANY) ? ", one or more" : "",
        port.has_flag(KNOCKON_PORT_OPTIONAL) ? ", optional" : "");
}

/// An option's documentation. A record's fields follow it, as `record.field`.
struct OptionEntry {
    std::string name;
    bool required;
    std::string default_value;
    std::string help;
    std::string accepted_values;
};

std::vector<OptionEntry> list_option_entries(const std::vector<OptionInfo>& options,
                                             const std::string& prefix = "") {
    std::vector<OptionEntry> entries;
    for (const OptionInfo& option : options) {
        const bool required = option.has_flag(KNOCKON_REQUIRED);
        entries.push_back(
            {prefix + option.name, required,
             required || option.default_value == nullptr ? "" : option.default_value, option.help,
             fmt::format("{}{}{}", option.has_flag(KNOCKON_MAP) ? "a table, each value " : "",
                         option.has_flag(KNOCKON_LIST) ? "a list, each item " : "",
                         describe_accepted_values(option))});
        std::ranges::move(list_option_entries(option.members, prefix + option.name + '.'),
                          std::back_inserter(entries));
    }
    return entries;
}

void print_ports(const char* heading, const std::vector<PortInfo>& ports) {
    if (!ports.empty()) fmt::print("\n{}:\n", heading);
    for (const PortInfo& port : ports) {
        fmt::print("  {}: {}\n      {}\n", port.name, format_port_types(port), port.help);
    }
}

void print_options(const std::vector<OptionInfo>& options) {
    if (!options.empty()) fmt::print("\nOptions:\n");
    for (const OptionEntry& option : list_option_entries(options)) {
        fmt::print("  {}{}{}{}\n      {}\n      Takes {}.\n", option.name,
                   option.required ? " (required)" : "", option.default_value.empty() ? "" : " = ",
                   option.default_value, option.help, option.accepted_values);
    }
}

/// Escapes `text` for a Markdown table cell. Inside `code`, only `|` needs escaping.
std::string escape_markdown(std::string_view text, bool in_code = false) {
    std::string escaped;
    for (const char c : text) {
        in_code ^= c == '`';
        if (c == '|' || (!in_code && (c == '<' || c == '*' || c == '\\'))) escaped += '\\';
        escaped += c == '\n' ? ' ' : c;
    }
    return escaped;
}

void print_reference_entry(const ComponentInfo& component) {
    fmt::print("\n### {}\n\n{}.\n", component.get_name(), escape_markdown(component.abi.summary));
    if (component.is_stage()) fmt::print("\n");
    for (const auto* ports : {&component.inputs, &component.outputs}) {
        for (const PortInfo& port : *ports) {
            fmt::print("- {} `{}` ({}): {}\n", ports == &component.inputs ? "Input" : "Output",
                       port.name, format_port_types(port), escape_markdown(port.help));
        }
    }
    if (component.options.empty()) return;
    fmt::print("\n| Option | Default | Takes | Meaning |\n|---|---|---|---|\n");
    for (const OptionEntry& option : list_option_entries(component.options)) {
        const std::string default_text =
            option.default_value.empty() ? std::string{option.required ? "required" : ""}
                                         : '`' + escape_markdown(option.default_value, true) + '`';
        fmt::print("| `{}` | {} | {} | {} |\n", option.name, default_text,
                   escape_markdown(option.accepted_values), escape_markdown(option.help));
    }
}

void print_reference_entry(const KnockonType& type) {
    fmt::print("\n### Type {}\n\n{}. Version {}.\n\n", type.name, escape_markdown(type.summary),
               type.version);
    for (const KnockonTableSpec& table : tables_of(type)) {
        std::vector<std::string> columns;
        for (const KnockonColumnSpec& column : std::span{table.columns, table.column_count}) {
            columns.push_back(fmt::format("`{}` ({}{})", column.name, name_of(Type{column.type}),
                                          column.optional != 0 ? ", optional" : ""));
        }
        const std::string parent_text =
            table.parent >= 0 ? fmt::format(", within `{}`", type.tables[table.parent].name) : "";
        fmt::print("- {} `{}`{}: {}\n", table.parent == KNOCKON_HEADER ? "Header" : "Table",
                   table.name, parent_text,
                   columns.empty() ? "any columns" : join_strings(columns));
    }
}

}  // namespace

void execute_list(const Arguments& arguments) {
    Registry registry = make_registry(arguments.plugin_directories);
    std::map<std::string, std::string> sections;
    const ComponentInfo* previous = nullptr;
    std::string rejection_lines;
    for (const ComponentInfo* component : registry.list_components()) {
        sections[get_section_heading(*component)] +=
            fmt::format("  {:<20} {}\n", component->get_name(), component->abi.summary);
        if (previous != nullptr && previous->get_name() == component->get_name()) {
            rejection_lines += fmt::format("  two components are called \"{}\", in {} and {}\n",
                                           component->get_name(), previous->file.string(),
                                           component->file.string());
        }
        previous = component;
    }
    for (const auto& [heading, lines] : sections) fmt::print("{}:\n{}\n", heading, lines);

    fmt::print("Shipped pipelines:\n");
    for (const auto& [name, summary] : list_shipped_pipelines(locate_installation()))
        fmt::print("  {:<20} {}\n", name, summary);

    for (const auto& [file, cause] : registry.get_rejections()) {
        rejection_lines += fmt::format("  {}: {}\n", file.string(), cause);
    }
    if (!rejection_lines.empty()) fmt::print("\nRejected:\n{}", rejection_lines);
}

void execute_describe(const Arguments& arguments) {
    Registry registry = make_registry(arguments.plugin_directories);
    const ComponentInfo* component = nullptr;
    try {
        component = &registry.get_component(arguments.operands[0]);
    } catch (const std::runtime_error& error) {
        throw UsageError{error.what()};
    }
    fmt::print("{} ({}, in {})\n  {}\n", component->get_name(), component->get_kind(),
               component->file.filename().string(), component->abi.summary);
    print_ports("Inputs", component->inputs);
    print_ports("Outputs", component->outputs);
    print_options(component->options);
}

void execute_reference(const Arguments& arguments) {
    Registry registry = make_registry(arguments.plugin_directories);
    std::map<std::string, std::vector<const ComponentInfo*>> sections;
    for (const ComponentInfo* component : registry.list_components()) {
        sections[get_section_heading(*component)].push_back(component);
    }
    fmt::print(
        "# Components\n\n"
        "Generated from the plugins' own descriptions by "
        "`knockon reference > docs/components.md`.\n"
        "`knockon describe NAME` prints one entry.\n\n");
    for (const auto& [heading, components] : sections) {
        std::vector<std::string> links;
        for (const ComponentInfo* entry : components) {
            links.push_back(fmt::format("[{0}](#{0})", entry->get_name()));
        }
        fmt::print("- {}: {}\n", heading, join_strings(links));
    }
    fmt::print("- [Data types](#data-types)\n");
    for (const auto& [heading, components] : sections) {
        fmt::print("\n## {}\n", heading);
        for (const ComponentInfo* entry : components) print_reference_entry(*entry);
    }
    fmt::print("\n## Data types\n\nA table may have more columns than its type promises.\n");
    for (const std::string& name : registry.list_type_names()) {
        print_reference_entry(*registry.find_type(name));
    }
}

void execute_manifest(const Arguments& arguments) {
    const std::string& file = arguments.operands[0];
    try {
        fmt::print("{}", format_manifest(load_library(file, get_process_observer())));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{fmt::format("{}: {}", file, error.what())};
    }
}

}  // namespace knockon::host
