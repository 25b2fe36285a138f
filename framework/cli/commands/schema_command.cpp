// Generates a JSON Schema from the component descriptions: draft 7, which TOML editors support.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "commands/arguments.hpp"
#include "commands/commands.hpp"
#include "pipeline/scalars.hpp"
#include "process/client.hpp"

namespace knockon::host {
namespace {

using Json = nlohmann::json;

Json make_reference(std::string_view kind) {
    return {{"$ref", fmt::format("#/definitions/{}", kind)}};
}
Json make_any_of(const Json& a, const Json& b) {
    return {{"anyOf", Json::array({a, b})}};
}
Json make_type_schema(const char* type) {
    return {{"type", type}};
}
Json make_item_or_array(const Json& item) {
    return make_any_of(item, {{"type", "array"}, {"items", item}});
}

Json make_object_schema(const std::vector<OptionInfo>& options);

Json make_number_schema(const OptionInfo& option, const char* type) {
    Json schema = make_type_schema(type);
    if (option.has_flag(KNOCKON_MINIMUM)) {
        schema[option.has_flag(KNOCKON_ABOVE) ? "exclusiveMinimum" : "minimum"] = option.minimum;
    }
    if (option.has_flag(KNOCKON_MAXIMUM)) schema["maximum"] = option.maximum;
    return schema;
}

Json make_item_schema(const OptionInfo& option) {
    switch (option.kind) {
        case KNOCKON_OPTION_BOOLEAN: return make_type_schema("boolean");
        case KNOCKON_OPTION_INTEGER: return make_number_schema(option, "integer");
        case KNOCKON_OPTION_NUMBER: return make_number_schema(option, "number");
        case KNOCKON_OPTION_DURATION:
            return make_any_of(make_type_schema("string"), {{"const", 0}});
        case KNOCKON_OPTION_RECORD: return make_object_schema(option.members);
        case KNOCKON_OPTION_SLOT: return make_reference(option.slot);
        default:
            if (option.choices != nullptr) return {{"enum", option.get_choices()}};
            return option.has_flag(KNOCKON_MAP) ? Json::object() : make_type_schema("string");
    }
}

Json make_option_schema(const OptionInfo& option) {
    Json schema = make_item_schema(option);
    if (option.has_flag(KNOCKON_LIST)) schema = make_item_or_array(schema);
    if (option.has_flag(KNOCKON_MAP))
        schema = {{"type", "object"}, {"additionalProperties", schema}};
    if (option.absent_word != nullptr)
        schema = make_any_of(schema, {{"const", option.absent_word}});
    schema["description"] = option.help;
    if (option.default_value != nullptr) {
        std::ostringstream json;
        json << toml::json_formatter{parse_default(option)};
        schema["default"] = Json::parse(json.str())["value"];
    }
    return schema;
}

/// No option is marked required, since the command line may set it.
Json make_object_schema(const std::vector<OptionInfo>& options) {
    Json schema{
        {"type", "object"}, {"additionalProperties", false}, {"properties", Json::object()}};
    for (const OptionInfo& option : options)
        schema["properties"][option.name] = make_option_schema(option);
    return schema;
}

void add_component(Json& kind, const ComponentInfo& component) {
    const Json name{{"const", component.abi.name}, {"description", component.abi.summary}};
    Json options = make_object_schema(component.options);
    options["properties"]["type"] = name;
    if (!component.inputs.empty())
        options["properties"]["inputs"] = make_item_or_array(make_type_schema("string"));

    kind["properties"]["type"]["oneOf"].push_back(name);
    const Json type_condition{{"properties", {{"type", name}}},
                              {"required", Json::array({"type"})}};
    kind["allOf"].push_back({{"if", type_condition}, {"then", options}});
}

}  // namespace

void execute_schema(const Arguments& arguments) {
    Registry registry = make_registry(arguments.plugin_directories);
    Json kinds = Json::object();
    for (const ComponentInfo* component : registry.list_components()) {
        add_component(kinds[component->abi.kind], *component);
    }
    for (const auto& [name, kind] : kinds.items()) {
        kind["type"] = "object";
        if (name == "stage") {
            kind["required"] = Json::array({"type"});
        } else {
            kind = make_any_of(kind, kind["properties"]["type"]);
        }
    }
    const Json stages{{"type", "object"}, {"additionalProperties", make_reference("stage")}};
    const Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                      {"title", "knockon pipeline"},
                      {"type", "object"},
                      {"required", Json::array({"stages"})},
                      {"additionalProperties", false},
                      {"properties", {{"stages", stages}}},
                      {"definitions", kinds}};
    fmt::print("{}\n", schema.dump(2));
}

}  // namespace knockon::host
