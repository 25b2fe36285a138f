#include "pipeline/graph_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "engine/needs.hpp"
#include "loading/registry.hpp"
#include "pipeline/option_reader.hpp"

namespace knockon::host {
namespace {

class GraphBuilder final {
public:
    GraphBuilder(Run& run, PipelineFile& pipeline, SharedStages& shared)
        : run_{run}, pipeline_{pipeline}, shared_{shared} {}

    std::vector<Stage*> add_stages() {
        std::vector<Stage*> stages;
        for (const StageSpec& spec : pipeline_.stages) {
            if (Stage* stage = visit_stage(spec)) stages.push_back(stage);
        }
        check_files_differ();
        run_.pipeline_file = pipeline_.path;
        run_.input_files.add_configuration(pipeline_.path);
        return stages;
    }

    void build() {
        add_stages();
        pipeline_.diagnostics.throw_if_any();
        run_.pipeline_text = to_toml(pipeline_, pipeline_.secrets);
        for (Stage& stage : run_.stages) stage.info.pipeline = run_.pipeline_text.c_str();
        plan_needs(run_);
    }

private:
    template <class... Arguments>
    void report_error(const Location& location, fmt::format_string<Arguments...> message,
                      Arguments&&... arguments) {
        pipeline_.diagnostics.add(location,
                                  fmt::format(message, std::forward<Arguments>(arguments)...));
    }

    /// Adds the stage after its inputs. Returns null if its type is unknown.
    Stage* visit_stage(const StageSpec& spec) {
        if (const auto known = visited_.find(&spec); known != visited_.end()) return known->second;
        visit_stack_.push_back(spec.name);
        std::vector<std::pair<InputSpec, Output*>> sources;
        for (const InputSpec& input : spec.get_inputs())
            sources.emplace_back(input, resolve_source(spec, input));
        visit_stack_.pop_back();

        Stage*& equivalent_stage = shared_[make_stage_key(spec, sources)];
        if (equivalent_stage != nullptr) return visited_[&spec] = equivalent_stage;
        const ComponentInfo* component = find_component(spec);
        if (component == nullptr) return visited_[&spec] = nullptr;
        Stage& stage = run_.stages.emplace_back(run_, spec.name, *component, spec.location);
        const bool connected = check_input_names(spec) && connect_ports(stage, sources);
        assign_output_types(stage);
        // A constructor may assume that its required ports are connected.
        configure_stage(stage, spec, connected, pipeline_);
        check_unbounded_inputs(stage);
        return visited_[&spec] = equivalent_stage = &stage;
    }

    static SharedStages::key_type make_stage_key(
        const StageSpec& spec, const std::vector<std::pair<InputSpec, Output*>>& sources) {
        SharedStages::key_type key{spec.name + to_toml(spec.table), {}};
        for (const auto& [input, output] : sources) key.second.push_back(output);
        return key;
    }

    const ComponentInfo* find_component(const StageSpec& spec) {
        const Location location = get_location(spec.table, "type", spec.location);
        if (spec.get_type().empty()) {
            report_error(location, R"(stage "{}" needs a line type = "…"; see `knockon list`)",
                         spec.name);
            return nullptr;
        }
        try {
            return &run_.registry.get_component(spec.get_type(), "stage");
        } catch (const std::runtime_error& error) {
            report_error(location, "stage \"{}\": {}", spec.name, error.what());
            return nullptr;
        }
    }

    bool check_input_names(const StageSpec& spec) {
        const toml::node* configured = spec.table.get("inputs");
        if (configured == nullptr) return true;
        if (spec.get_inputs().size() ==
            (configured->is_array() ? configured->as_array()->size() : 1))
            return true;
        report_error(get_location(spec.table, "inputs", spec.location),
                     R"(the inputs of stage "{}" must be names of stages, such as ["log"])",
                     spec.name);
        return false;
    }

    /// Reports an error and returns null if `input` cannot be resolved.
    Output* resolve_source(const StageSpec& reader, const InputSpec& input) {
        const StageSpec* spec = pipeline_.find_stage(input.stage);
        if (spec == nullptr) {
            report_error(input.location, R"(stage "{}" reads "{}", but there is no such stage{})",
                         reader.name, input.stage,
                         suggest_name(input.stage, pipeline_.get_stage_names(), "the stages are"));
            return nullptr;
        }
        if (const auto cycle_start = std::ranges::find(visit_stack_, input.stage);
            cycle_start != visit_stack_.end()) {
            report_error(input.location,
                         "the stages form a cycle: {} reads {}; remove one of these inputs",
                         join_strings({cycle_start, visit_stack_.end()}, " reads "), input.stage);
            return nullptr;
        }
        Stage* stage = visit_stage(*spec);
        if (stage == nullptr) return nullptr;
        const auto names = get_names(stage->component->outputs);
        const auto named =
            input.output.empty() ? names.begin() : std::ranges::find(names, input.output);
        if (named != names.end()) return &stage->outputs[named - names.begin()];
        report_error(input.location, R"(stage "{}" reads "{}", but {} has no {}output{})",
                     reader.name, input.format_name(), stage->component->get_name(),
                     names.empty() ? "" : "such ", suggest_name(input.output, names, "it has"));
        return nullptr;
    }

    /// Assigns each input to the first free port that accepts its type. Returns true on success.
    bool connect_ports(Stage& stage, const std::vector<std::pair<InputSpec, Output*>>& sources) {
        const std::vector<PortInfo>& ports = stage.component->inputs;
        std::vector<bool> taken(ports.size());
        for (const auto& [input, output] : sources) {
            if (output == nullptr || output->type == nullptr) continue;
            const auto port = std::ranges::find_if(ports, [&, type = output->type](
                                                              const auto& candidate) {
                return candidate.accepts_type(type->name) &&
                       (candidate.has_flag(KNOCKON_PORT_MANY) || !taken[&candidate - ports.data()]);
            });
            if (port == ports.end()) {
                report_type_error(stage, input, *output->type);
                continue;
            }
            taken[port - ports.begin()] = true;
            stage.inputs.push_back({input.format_name(), output, &*port});
        }
        const bool all_connected = stage.inputs.size() == sources.size();
        stage.connect_inputs();
        if (!all_connected) return false;
        for (const auto& [port, is_taken] : std::views::zip(ports, taken)) {
            if (is_taken || port.has_flag(KNOCKON_PORT_OPTIONAL)) continue;
            report_error(stage.location, "stage \"{}\" needs {} in its `inputs`{}", stage.name,
                         format_accepted_types(port), suggest_input(stage, port));
            return false;
        }
        return true;
    }

    static std::string format_accepted_types(const PortInfo& port) {
        return port.accepts_any_type() ? "a stage" : join_strings(port.get_type_names(), " or ");
    }

    void report_type_error(const Stage& stage, const InputSpec& input, const KnockonType& type) {
        const std::vector<PortInfo>& ports = stage.component->inputs;
        const auto accepts = [&](const PortInfo& port) { return port.accepts_type(type.name); };
        if (ports.empty() || std::ranges::any_of(ports, accepts)) {
            report_error(input.location,
                         R"(stage "{}" has no free port for the input "{}"; remove it)", stage.name,
                         input.format_name());
            return;
        }
        report_error(input.location, R"(stage "{}" takes {}, but "{}" gives {}{})", stage.name,
                     format_accepted_types(ports[0]), input.format_name(), type.name,
                     suggest_input(stage, ports[0]));
    }

    /// Suggests a stage of the pipeline, or else components, compatible with `port`.
    std::string suggest_input(const Stage& reader, const PortInfo& port) {
        if (port.accepts_any_type()) return "";
        const auto is_compatible = [&](const ComponentInfo* component) {
            return !component->outputs.empty() && !component->outputs[0].accepts_any_type() &&
                   port.accepts_type(component->outputs[0].types);
        };
        std::vector<std::string> producers;
        for (const ComponentInfo* component : run_.registry.list_components()) {
            if (is_compatible(component)) producers.emplace_back(component->get_name());
        }
        for (const StageSpec& spec : pipeline_.stages) {
            if (spec.name != reader.name && std::ranges::contains(producers, spec.get_type())) {
                return fmt::format("; did you mean \"{}\"?", spec.name);
            }
        }
        return producers.empty() ? "" : "; add a stage of type " + join_strings(producers, " or ");
    }

    void assign_output_types(Stage& stage) {
        for (Output& output : stage.outputs) {
            if (output.port->accepts_any_type()) {
                if (!stage.inputs.empty()) output.type = stage.inputs[0].source->type;
                continue;
            }
            output.type = run_.registry.find_type(output.port->types);
            if (output.type != nullptr) continue;
            report_error(stage.location,
                         R"(stage "{}" gives the type "{}", which no plugin declares)", stage.name,
                         output.port->types);
        }
    }

    void check_unbounded_inputs(Stage& stage) {
        for (const Input& input : stage.inputs) {
            if (!input.source->stage->unbounded) continue;
            stage.unbounded = true;
            const bool needs_replay = input.has_priority() || stage.is_observing(input);
            if (!needs_replay && !stage.bounded_input_advice) continue;
            report_error(stage.location,
                         R"(stage "{}" needs the whole of "{}", which may never end: {})",
                         stage.name, input.name,
                         stage.bounded_input_advice.value_or("use a stage that works in one pass"));
        }
    }

    void check_files_differ() {
        std::map<std::string, const Stage*> writers;
        for (const Stage& stage : run_.stages) {
            for (const auto& [path, location] : stage.files_written) {
                const auto [first, added] = writers.emplace(path, &stage);
                if (added || path == "/dev/null") continue;
                report_error(location, R"(stages "{}" and "{}" both write {}; change one path)",
                             first->second->name, stage.name, path);
            }
        }
    }

    Run& run_;
    PipelineFile& pipeline_;
    SharedStages& shared_;
    std::map<const StageSpec*, Stage*> visited_;
    std::vector<std::string> visit_stack_;
};

}  // namespace

void build_graph(Run& run, PipelineFile& pipeline) {
    SharedStages shared_stages;
    GraphBuilder{run, pipeline, shared_stages}.build();
}

std::vector<Stage*> add_stages(Run& run, PipelineFile& pipeline, SharedStages& shared) {
    return GraphBuilder{run, pipeline, shared}.add_stages();
}

}  // namespace knockon::host
