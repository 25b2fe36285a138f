#include "pipeline/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "loading/registry.hpp"

namespace knockon::host {
namespace {

std::vector<std::string> split_key(std::string_view key) {
    std::vector<std::string> parts(1);
    bool quoted = false;
    for (const char c : key) {
        if (c == '"') {
            quoted = !quoted;
        } else if (c == '.' && !quoted) {
            parts.emplace_back();
        } else {
            parts.back() += c;
        }
    }
    return parts;
}

/// Returns a table with the override's value under "value", and the flag as its source location.
toml::table parse_override_value(const Override& override_entry) {
    auto parsed = parse_value(override_entry.value, override_entry.flag);
    if (!parsed)
        parsed = parse_value(to_toml(toml::value{override_entry.value}), override_entry.flag);
    if (!parsed) throw UsageError{{override_entry.flag}, "the value is not UTF-8"};
    return std::move(*parsed);
}

/// A slot that was written as a bare name, `rule = "x"`, becomes `rule = { type = "x" }`.
toml::table& find_or_create_table(toml::table& table, const std::string& key,
                                  const std::string& flag) {
    if (toml::table* existing = table[key].as_table()) return *existing;
    toml::table created = toml::parse(std::string_view{}, flag);
    if (auto* name = table[key].as_string()) created.insert("type", std::move(*name));
    return *table.insert_or_assign(key, std::move(created)).first->second.as_table();
}

void set_value(toml::table& stage, std::span<const std::string> keys,
               const Override& override_entry) {
    toml::table* table = &stage;
    for (const std::string& key : keys.first(keys.size() - 1)) {
        table = &find_or_create_table(*table, key, override_entry.flag);
    }
    toml::table parsed = parse_override_value(override_entry);
    toml::node& value = *parsed.get("value");
    const auto type = (*table)["type"].value<std::string>();
    if (keys.back() == "type" && type && type != value.value<std::string>()) {
        for (auto entry = table->begin(); entry != table->end();) {
            entry = entry->first == "inputs" ? std::next(entry) : table->erase(entry);
        }
    }
    table->insert_or_assign(keys.back(), std::move(value));
}

}  // namespace

Override Override::parse(const std::string& assignment) {
    const std::string flag = "--set " + assignment;
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || split_key(assignment.substr(0, equals)).size() < 2) {
        throw UsageError{{flag}, "write --set stage.option=value"};
    }
    return {assignment.substr(0, equals), assignment.substr(equals + 1), flag};
}

Override Override::from_string(std::string key, const std::string& value, std::string flag) {
    return {std::move(key), to_toml(toml::value{value}), std::move(flag)};
}

void apply_overrides(PipelineFile& pipeline, std::vector<Override> overrides) {
    std::ranges::stable_sort(overrides, {}, [](const Override& override_entry) {
        const auto keys = split_key(override_entry.key);
        return keys.back() == "type" ? keys.size() : SIZE_MAX;
    });
    const auto has_override = [&](const std::string& key) {
        return std::ranges::contains(overrides, key, &Override::key);
    };
    for (const Override& override_entry : overrides) {
        const std::vector<std::string> keys = split_key(override_entry.key);
        const std::string& name = keys[0];
        if (pipeline.find_stage(name) == nullptr && has_override(name + ".type") &&
            has_override(name + ".inputs")) {
            pipeline.stages.push_back({name, {override_entry.flag}, {}});
        }
        if (StageSpec* stage = pipeline.find_stage(name)) {
            set_value(stage->table, std::span{keys}.subspan(1), override_entry);
        } else {
            pipeline.diagnostics.add(
                {override_entry.flag},
                fmt::format("the pipeline has no stage \"{}\"{}", name,
                            suggest_name(name, pipeline.get_stage_names(), "its stages are")));
        }
    }
}

void remove_pictures(PipelineFile& pipeline, const Registry& registry) {
    std::set<std::string> removed;
    const auto is_unused = [&](const StageSpec& stage) {
        if (registry.is_picture_component(stage.get_type())) return true;
        bool feeds_removed = false;
        for (const StageSpec& reader : pipeline.stages) {
            if (!std::ranges::contains(reader.get_inputs(), stage.name, &InputSpec::stage))
                continue;
            if (!removed.contains(reader.name)) return false;
            feeds_removed = true;
        }
        return feeds_removed;
    };
    for (std::size_t previous_count = SIZE_MAX;
         std::exchange(previous_count, removed.size()) != removed.size();) {
        for (const StageSpec& stage : pipeline.stages) {
            if (is_unused(stage)) removed.insert(stage.name);
        }
    }
    std::erase_if(pipeline.stages,
                  [&](const StageSpec& stage) { return removed.contains(stage.name); });
}

}  // namespace knockon::host
