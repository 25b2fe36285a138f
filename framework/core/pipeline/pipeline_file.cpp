#include "pipeline/pipeline_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <sstream>

#include "pipeline/syntax_error.hpp"

namespace knockon::host {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t max_pipeline_bytes = 1 << 20;

void add_stages(PipelineFile& pipeline, toml::table& stages) {
    for (auto&& [key, value] : stages) {
        const Location location = get_location(value.source());
        const std::string name{key.str()};
        if (!value.is_table()) {
            pipeline.diagnostics.add(location,
                                     fmt::format("a stage is a table: write [stages.{}]", name));
        } else if (!is_bare_key(name)) {
            pipeline.diagnostics.add(
                location,
                fmt::format("stage \"{}\": a name has only letters, digits, _ and -", name));
        } else {
            pipeline.stages.push_back({name, location, std::move(*value.as_table())});
        }
    }
    std::ranges::sort(pipeline.stages, {}, [](const StageSpec& stage) {
        return std::pair{stage.location.line, stage.location.column};
    });
}

std::string format_assignment(std::string_view key, const std::string& value) {
    const std::string name{key};
    return fmt::format("{} = {}", is_bare_key(key) ? name : to_toml(toml::value{name}), value);
}

std::string format_inline(const toml::node& value, const std::set<const toml::node*>& hidden) {
    if (hidden.contains(&value)) return "\"(hidden)\"";
    std::vector<std::string> items;
    if (const toml::table* table = value.as_table()) {
        for (const auto& [key, item] : *table) {
            items.push_back(format_assignment(key, format_inline(item, hidden)));
        }
        return items.empty() ? "{}" : "{ " + join_strings(items) + " }";
    }
    if (const toml::array* array = value.as_array()) {
        for (const toml::node& item : *array) items.push_back(format_inline(item, hidden));
        return '[' + join_strings(items) + ']';
    }
    if (const auto* number = value.as_floating_point()) {
        // toml++ would print 0.4 as 0.40000000000000002.
        const std::string shortest = fmt::format("{}", number->get());
        return shortest.find_first_of(".en") == std::string::npos ? shortest + ".0" : shortest;
    }
    std::ostringstream text;
    text << toml::toml_formatter{value, toml::format_flags::allow_unicode_strings};
    return text.str();
}

}  // namespace

bool is_bare_key(std::string_view key) {
    return !key.empty() && std::ranges::all_of(key, [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '-';
    });
}

std::string StageSpec::get_type() const {
    return table["type"].value_or(std::string{});
}

std::vector<InputSpec> StageSpec::get_inputs() const {
    std::vector<InputSpec> result;
    const auto add = [&](const toml::node& entry) {
        if (!entry.is_string()) return;
        const std::string& text = entry.as_string()->get();
        const std::size_t dot = text.find('.');
        result.push_back({text.substr(0, dot), dot == text.npos ? "" : text.substr(dot + 1),
                          entry.source().path ? get_location(entry.source()) : location});
    };
    if (const toml::array* list = table["inputs"].as_array()) {
        std::ranges::for_each(*list, add);
    } else if (const toml::node* single = table.get("inputs")) {
        add(*single);
    }
    return result;
}

StageSpec* PipelineFile::find_stage(std::string_view stage) {
    const auto found = std::ranges::find(stages, stage, &StageSpec::name);
    return found != stages.end() ? &*found : nullptr;
}

std::vector<std::string> PipelineFile::get_stage_names() const {
    return get_names(stages);
}

PipelineFile read_pipeline(const std::string& file_or_name, const Installation& installation) {
    fs::path path = installation.get_pipeline_directory() / (file_or_name + ".toml");
    if (!is_bare_key(file_or_name) || !exists(path)) path = file_or_name;
    std::ifstream file{path, std::ios::binary};
    if (!file || is_directory(path)) {
        throw UsageError{fmt::format(
            "\"{}\" is neither a pipeline file that can be read nor a shipped pipeline{}",
            file_or_name,
            suggest_name(file_or_name, get_names(list_shipped_pipelines(installation)),
                         "those are"))};
    }
    std::string text;
    std::array<char, 4096> block{};
    while (text.size() <= max_pipeline_bytes &&
           file.read(block.data(), block.size()).gcount() > 0) {
        text.append(block.data(), file.gcount());
    }
    if (text.size() > max_pipeline_bytes) {
        throw UsageError{{file_or_name}, "a pipeline file is at most 1 MiB; is this the log?"};
    }
    return parse_pipeline(std::move(text), path);
}

PipelineFile parse_pipeline(std::string text, const fs::path& path) {
    // TOML allows only LF and CRLF as line ends.
    if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
    PipelineFile pipeline{path, std::move(text), {}, {}};
    toml::table root;
    try {
        root = toml::parse(pipeline.text, path.string());
    } catch (const toml::parse_error& error) {
        throw UsageError{get_location(error.source()), describe_syntax_error(pipeline.text, error)};
    }
    for (auto&& [key, value] : root) {
        if (key == "stages" && value.is_table()) {
            add_stages(pipeline, *value.as_table());
        } else {
            pipeline.diagnostics.add(
                get_location(key.source()),
                fmt::format("a pipeline has only [stages.NAME] tables, not \"{}\"{}", key.str(),
                            key == "stages" ? " of another form" : suggest_name(key, {"stages"})));
        }
    }
    if (pipeline.stages.empty() && pipeline.diagnostics.size() == 0) {
        pipeline.diagnostics.add(
            {path.string(), 1, 1},
            "the pipeline has no stages; `knockon show perrcas` is an example");
    }
    return pipeline;
}

std::optional<toml::table> parse_value(std::string_view text, std::string_view source) {
    try {
        toml::table parsed = toml::parse(fmt::format("value = {}", text), source);
        if (parsed.size() == 1) return parsed;
    } catch (const toml::parse_error&) {
        // Ignored: the caller reports the error with its own context.
    }
    return std::nullopt;
}

std::string to_toml(const toml::node& value) {
    return format_inline(value, {});
}

std::string to_toml(const PipelineFile& pipeline, const std::set<const toml::node*>& hidden) {
    std::vector<std::string> tables;
    for (const StageSpec& stage : pipeline.stages) {
        std::string type;
        std::string inputs;
        std::string options;
        for (const auto& [key, value] : stage.table) {
            std::string& part = key == "type" ? type : key == "inputs" ? inputs : options;
            part += format_assignment(key, format_inline(value, hidden)) + '\n';
        }
        tables.push_back(fmt::format("[stages.{}]\n{}{}{}", stage.name, type, inputs, options));
    }
    return join_strings(tables, "\n");
}

Location get_location(const toml::source_region& region) {
    const std::string source = region.path ? *region.path : "knockon";
    if (source.starts_with("--")) return {source};
    return {source, region.begin.line, region.begin.column};
}

Location get_location(const toml::table& table, std::string_view key,
                      const Location& default_location) {
    const auto entry = table.find(key);
    if (entry == table.end() || !entry->second.source().path) return default_location;
    const Location value = get_location(entry->second.source());
    return value.line == 0 ? value : get_location(entry->first.source());
}

std::vector<ShippedPipeline> list_shipped_pipelines(const Installation& installation) {
    std::vector<ShippedPipeline> shipped;
    std::error_code ignored_error;
    for (const auto& entry :
         fs::directory_iterator{installation.get_pipeline_directory(), ignored_error}) {
        std::string first_line;
        std::getline(std::ifstream{entry.path()}, first_line);
        shipped.push_back({entry.path().stem(), first_line.erase(0, std::strlen("# "))});
    }
    std::ranges::sort(shipped, {}, &ShippedPipeline::name);
    return shipped;
}

}  // namespace knockon::host
