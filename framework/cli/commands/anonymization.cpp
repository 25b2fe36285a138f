#include "commands/anonymization.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace knockon::host {
namespace {

constexpr const char* anonymize_flag = "--anonymize";
/// Both the name and the type of the inserted stage.
constexpr const char* anonymizer_name = "anonymizer";
constexpr std::array value_filter_options{"with", "without", "where"};

bool is_value_filter(const StageSpec& stage) {
    return stage.get_type() == "case_filter" &&
           std::ranges::any_of(value_filter_options,
                               [&](const char* option) { return stage.table.contains(option); });
}

void collect_with_upstream(PipelineFile& pipeline, const std::string& name,
                           std::set<std::string>& names) {
    const StageSpec* stage = pipeline.find_stage(name);
    if (stage == nullptr || !names.insert(name).second) return;
    for (const InputSpec& input : stage->get_inputs()) {
        collect_with_upstream(pipeline, input.stage, names);
    }
}

/// False for an output such as a process model, and for an invalid one, which `build_graph`
/// reports.
bool may_contain_cases(const StageSpec& stage, const std::string& output, Registry& registry) {
    try {
        const std::vector<PortInfo>& ports = registry.get_component(stage.get_type()).outputs;
        const auto port = std::ranges::find_if(ports, [&](const PortInfo& candidate) {
            return output.empty() || output == candidate.name;
        });
        if (port == ports.end()) return false;
        const std::string type_name = port->accepts_any_type()
                                          ? stage.table["data_type"].value_or(std::string{"table"})
                                          : port->types;
        const KnockonType* type = type_name == "table" ? nullptr : registry.find_type(type_name);
        return type == nullptr || type->carries_attributes != 0;
    } catch (const std::runtime_error&) {
        return false;
    }
}

/// Returns the string entries of `inputs`, in the order of `StageSpec::get_inputs`.
std::vector<std::string*> get_input_strings(StageSpec& stage) {
    std::vector<std::string*> strings;
    const auto add_string = [&](toml::node& entry) {
        if (entry.is_string()) strings.push_back(&entry.as_string()->get());
    };
    if (toml::array* list = stage.table["inputs"].as_array()) {
        std::ranges::for_each(*list, add_string);
    } else if (toml::node* single = stage.table.get("inputs")) {
        add_string(*single);
    }
    return strings;
}

/// Readers quote the values that they mention, and a quoted row may itself contain quotes, so the
/// text from the first to the last quote is hidden. Column names and output names are no values.
std::string hide_quoted_values(std::string_view stage_name, std::string_view message) {
    if (message.starts_with("columns: ") || message.starts_with("columns of ")) {
        return std::string{message};
    }
    const std::size_t last_word = message.rfind(' ');
    const bool ends_with_output_name =
        last_word != std::string_view::npos &&
        message.substr(last_word).starts_with(fmt::format(" \"{}.", stage_name));
    const std::size_t first = message.find('"');
    const std::size_t last =
        message.rfind('"', ends_with_output_name ? last_word : std::string_view::npos);
    if (last == std::string_view::npos) return std::string{message};
    return fmt::format("{}(hidden){}", message.substr(0, first),
                       first == last ? "" : message.substr(last + 1));
}

}  // namespace

void add_anonymizer(PipelineFile& pipeline) {
    if (pipeline.find_stage(anonymizer_name) != nullptr) {
        throw UsageError{{anonymize_flag},
                         fmt::format("the pipeline already has a stage \"{}\"; omit the flag, or "
                                     "rename the stage",
                                     anonymizer_name)};
    }
    pipeline.stages.push_back(
        {anonymizer_name, {anonymize_flag}, toml::table{{"type", anonymizer_name}}});
}

void connect_anonymizer(PipelineFile& pipeline, Registry& registry) {
    std::set<std::string> upstream;
    for (const StageSpec& stage : pipeline.stages) {
        if (stage.name != anonymizer_name &&
            (stage.get_inputs().empty() || is_value_filter(stage))) {
            collect_with_upstream(pipeline, stage.name, upstream);
        }
    }
    const auto outputs = get_names(registry.get_component(anonymizer_name, "stage").outputs);
    std::vector<std::string> sources;
    for (StageSpec& reader : pipeline.stages) {
        if (upstream.contains(reader.name)) continue;
        const std::vector<std::string*> strings = get_input_strings(reader);
        for (std::size_t entry = 0; const InputSpec& input : reader.get_inputs()) {
            std::string& name = *strings[entry++];
            if (!upstream.contains(input.stage) ||
                !may_contain_cases(*pipeline.find_stage(input.stage), input.output, registry)) {
                continue;
            }
            const std::size_t index = std::ranges::find(sources, name) - sources.begin();
            if (index == sources.size()) sources.push_back(name);
            // The stage rejects more inputs than it has outputs.
            name = index == 0 || index >= outputs.size()
                       ? anonymizer_name
                       : fmt::format("{}.{}", anonymizer_name, outputs[index]);
        }
    }
    toml::array inputs;
    inputs.insert(inputs.cend(), sources.begin(), sources.end());
    pipeline.find_stage(anonymizer_name)->table.insert_or_assign("inputs", std::move(inputs));
}

void hide_original_values(PipelineFile& pipeline) {
    std::set<std::string> upstream;
    for (const StageSpec& stage : pipeline.stages) {
        if (stage.get_type() != anonymizer_name) continue;
        for (const InputSpec& input : stage.get_inputs()) {
            collect_with_upstream(pipeline, input.stage, upstream);
        }
    }
    for (StageSpec& stage : pipeline.stages) {
        if (!upstream.contains(stage.name)) continue;
        stage.redact_message = hide_quoted_values;
        if (stage.get_type() == "rows_source") pipeline.secrets.insert(stage.table.get("rows"));
        if (!is_value_filter(stage)) continue;
        for (const char* option : value_filter_options) {
            pipeline.secrets.insert(stage.table.get(option));
        }
    }
}

}  // namespace knockon::host
