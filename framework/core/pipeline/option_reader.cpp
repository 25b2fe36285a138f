#include "pipeline/option_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/run.hpp"
#include "loading/registry.hpp"
#include "pipeline/scalars.hpp"

namespace knockon::host {
namespace {

/// The stage, strategy or record whose options are read.
struct OptionOwner {
    std::string label;  // For messages: `stage "cascades"`.
    std::string key;    // For --set: `cascades.rule`.
    Location location;

    OptionOwner make_child(std::string_view description, std::string_view option,
                           const Location& child_location) const {
        return {fmt::format("{} of {}", description, label), fmt::format("{}.{}", key, option),
                child_location};
    }
};

class OptionReader final {
public:
    OptionReader(Stage& stage, bool create, PipelineFile& pipeline)
        : stage_{stage}, create_{create}, pipeline_{pipeline} {}

    /// Returns the component's instance handle, which the stage owns.
    void* instantiate_component(const ComponentInfo& component, const toml::table& table,
                                const OptionOwner& owner) {
        const std::size_t known_error_count = pipeline_.diagnostics.size();
        std::vector<std::string> reserved{"type"};
        if (component.is_stage()) reserved.emplace_back("inputs");
        const KnockonValue values = read_record(component.options, table, owner, reserved);
        if (!create_ || pipeline_.diagnostics.size() > known_error_count) return nullptr;

        stage_.requester = {owner.label, owner.location};
        for (const auto& [key, value] : table) {
            stage_.option_locations[std::string{key.str()}] =
                get_location(table, key, owner.location);
        }
        return stage_.create_instance(component, values.items, pipeline_.diagnostics);
    }

private:
    KnockonValue read_record(const std::vector<OptionInfo>& options, const toml::table& table,
                             const OptionOwner& owner, const std::vector<std::string>& reserved) {
        std::vector<std::string> names = get_names(options);
        names.insert(names.end(), reserved.begin(), reserved.end());
        for (const auto& [key, value] : table) {
            if (std::ranges::contains(names, key.str())) continue;
            pipeline_.diagnostics.add(get_location(table, key, owner.location),
                                      fmt::format("{} has no option \"{}\"{}", owner.label,
                                                  key.str(), suggest_name(key, names, "it has")));
        }
        std::vector<KnockonValue> values;
        values.reserve(options.size());
        for (const OptionInfo& option : options) {
            const toml::node* configured = table.get(option.name);
            if (configured != nullptr && option.has_flag(KNOCKON_SECRET))
                pipeline_.secrets.insert(configured);
            values.push_back(configured != nullptr ? read_option(option, *configured, owner)
                                                   : read_default(option, owner));
        }
        return store_value(std::move(values));
    }

    KnockonValue read_default(const OptionInfo& option, const OptionOwner& owner) {
        if (option.has_flag(KNOCKON_REQUIRED)) {
            const std::string key = fmt::format("{}.{}", owner.key, option.name);
            pipeline_.diagnostics.add(
                owner.location,
                fmt::format("{} needs the option \"{}\", {}: {}", owner.label, option.name,
                            describe_accepted_values(option),
                            key == "log.path"
                                ? "name the log after the pipeline, or set it there"
                                : "set it in the pipeline, or with --set " + key + "=…"));
        }
        if (option.default_value == nullptr || option.has_flag(KNOCKON_REQUIRED)) return {};
        return read_option(option, *parse_default(option).get("value"), owner);
    }

    KnockonValue read_option(const OptionInfo& option, const toml::node& node,
                             const OptionOwner& owner) {
        if (option.absent_word != nullptr && node.value<std::string>() == option.absent_word) {
            return {};
        }
        if (!option.has_flag(KNOCKON_MAP)) return read_list(option, node, owner);
        if (!node.is_table()) return report_invalid_value(option, node, owner, "a table");
        std::vector<KnockonValue> entries;
        add_entries(option, *node.as_table(), "", owner, entries);
        return store_value(std::move(entries));
    }

    /// TOML parses the key `a.b` as nested tables, but in a map of scalars it is one key.
    void add_entries(const OptionInfo& option, const toml::table& table, const std::string& prefix,
                     const OptionOwner& owner, std::vector<KnockonValue>& entries) {
        for (const auto& [key, node] : table) {
            const std::string name = prefix + std::string{key.str()};
            if (node.is_table() && option.kind < KNOCKON_OPTION_RECORD) {
                add_entries(option, *node.as_table(), name + '.', owner, entries);
            } else {
                entries.push_back(read_list(option, node, owner));
                entries.back().key = store_value(name);
            }
        }
    }

    /// A single value is accepted as a one-element list.
    KnockonValue read_list(const OptionInfo& option, const toml::node& node,
                           const OptionOwner& owner) {
        if (!option.has_flag(KNOCKON_LIST)) return read_single(option, node, owner);
        if (!node.is_array()) return store_value(std::vector{read_single(option, node, owner)});
        std::vector<KnockonValue> items;
        for (const toml::node& item : *node.as_array())
            items.push_back(read_single(option, item, owner));
        return store_value(std::move(items));
    }

    KnockonValue read_single(const OptionInfo& option, const toml::node& node,
                             const OptionOwner& owner) {
        if (option.kind == KNOCKON_OPTION_SLOT) return read_strategy(option, node, owner);
        if (option.kind == KNOCKON_OPTION_RECORD && node.is_table()) {
            const std::string description = fmt::format("\"{}\"", option.name);
            return read_record(
                option.members, *node.as_table(),
                owner.make_child(description, option.name, get_node_location(node, owner)), {});
        }
        KnockonValue value{.present = 1};
        std::string text;
        if (option.kind == KNOCKON_OPTION_RECORD || !read_scalar(option, node, value, text)) {
            return report_invalid_value(option, node, owner, describe_accepted_values(option));
        }
        if (option.kind == KNOCKON_OPTION_INPUT_FILE) text = resolve_input_file(text, node);
        if (option.kind == KNOCKON_OPTION_OUTPUT_FILE) {
            text = resolve_output_file(text, get_node_location(node, owner));
            if (option.has_flag(KNOCKON_SECRET)) stage_.run.files.mark_secret(text);
        }
        value.text = store_value(text);
        return value;
    }

    std::string resolve_input_file(const std::string& configured, const toml::node& node) {
        const bool in_file = get_location(node.source()).source == pipeline_.path.string();
        std::string path = configured;
        if (in_file && configured != "-") path = pipeline_.path.parent_path() / configured;
        stage_.files_read.push_back(path);
        stage_.run.input_files.add_data(path);
        return path;
    }

    std::string resolve_output_file(const std::string& configured, const Location& location) {
        std::string path = configured;
        if (configured != "-")
            path = (stage_.run.settings.output_directory / configured).lexically_normal();
        stage_.files_written.emplace_back(path, location);
        return path;
    }

    /// Written as `{ type = "name", ... }` or as "name".
    KnockonValue read_strategy(const OptionInfo& option, const toml::node& node,
                               const OptionOwner& owner) {
        const toml::table no_options;
        const toml::table& table = node.is_table() ? *node.as_table() : no_options;
        const toml::node* type = node.is_table() ? table.get("type") : &node;
        std::optional<std::string> name;
        if (type != nullptr) {
            name = type->value<std::string>();
        } else if (option.default_value != nullptr) {
            name = parse_default(option)["value"]["type"].value<std::string>();
        }
        if (!name) {
            return report_invalid_value(option, node, owner,
                                        describe_accepted_values(option) + R"(: { type = "…" })");
        }

        const Location location = get_node_location(type != nullptr ? *type : node, owner);
        const ComponentInfo* component = nullptr;
        try {
            component = &stage_.run.registry.get_component(*name, option.slot);
        } catch (const std::runtime_error& error) {
            pipeline_.diagnostics.add(location, fmt::format("{}: {}", owner.label, error.what()));
            return {};
        }
        const std::string description = fmt::format("{} \"{}\"", option.slot, *name);
        void* self = instantiate_component(*component, table,
                                           owner.make_child(description, option.name, location));
        return {.present = 1, .component = &component->abi, .self = self};
    }

    KnockonValue report_invalid_value(const OptionInfo& option, const toml::node& node,
                                      const OptionOwner& owner, const std::string& expected) {
        const std::string text = node.value_or(std::string{});
        const auto unquoted = parse_value(text);
        const bool is_quoted_literal = unquoted && (option.kind == KNOCKON_OPTION_BOOLEAN
                                                        ? (*unquoted)["value"].is_boolean()
                                                        : option.kind <= KNOCKON_OPTION_NUMBER &&
                                                              (*unquoted)["value"].is_number());
        const std::string hint =
            is_quoted_literal ? "; remove the quotes" : suggest_name(text, option.get_choices());
        pipeline_.diagnostics.add(
            get_node_location(node, owner),
            fmt::format("option \"{}\" of {} must be {}, not {}{}", option.name, owner.label,
                        expected, option.has_flag(KNOCKON_SECRET) ? "this" : to_toml(node), hint));
        return {};
    }

    static Location get_node_location(const toml::node& node, const OptionOwner& owner) {
        return node.source().path ? get_location(node.source()) : owner.location;
    }

    KnockonValue store_value(std::vector<KnockonValue> items) {
        const auto& stored = stage_.option_values.emplace_back(std::move(items));
        return {.present = 1, .items = stored.data(), .item_count = stored.size()};
    }

    KnockonText store_value(const std::string& text) {
        return detail::to_abi(stage_.store_text(text));
    }

    Stage& stage_;
    bool create_;
    PipelineFile& pipeline_;
};

}  // namespace

void configure_stage(Stage& stage, const StageSpec& spec, bool create, PipelineFile& pipeline) {
    stage.redact_message = spec.redact_message;
    const OptionOwner owner{fmt::format("stage \"{}\"", spec.name), spec.name, spec.location};
    stage.instance_handle = OptionReader{stage, create, pipeline}.instantiate_component(
        *stage.component, spec.table, owner);
}

}  // namespace knockon::host
