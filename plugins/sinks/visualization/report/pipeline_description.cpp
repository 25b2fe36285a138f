#include "report/pipeline_description.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>

namespace knockon::visualization {
namespace {

/// Returns the value of a string option, or the strings of a list.
std::vector<std::string> collect_strings(const toml::node& option) {
    if (option.is_string()) return {option.as_string()->get()};
    std::vector<std::string> strings;
    if (const toml::array* items = option.as_array()) {
        for (const toml::node& item : *items) {
            if (item.is_string()) strings.push_back(item.as_string()->get());
        }
    }
    return strings;
}

/// The host does not tell which options are files, so other keys are recognized by the extension.
/// The relative `path` of a sink is within the output directory.
bool is_private_path(std::string_view key, std::string_view value, bool is_source) {
    if (key == "path") return is_source || value.starts_with('/');
    if (key == "model") return true;
    const std::size_t dot = value.find_last_not_of("abcdefghijklmnopqrstuvwxyz");
    return !value.contains(' ') && dot < value.size() - 1 && value[dot] == '.';
}

/// The offset of the last component of `path`, which may end with a slash.
std::size_t find_file_name(std::string_view path) {
    return path.substr(0, path.find_last_not_of('/') + 1).rfind('/') + 1;
}

std::string format_toml_string(const std::string& value) {
    const toml::value<std::string> node{value};
    std::ostringstream text;
    text << toml::toml_formatter{node, toml::format_flags::allow_unicode_strings};
    return text.str();
}

/// The offset after the first "line N" in `note`, or npos.
std::size_t find_line_number_end(std::string_view note) {
    constexpr std::string_view word = " line ";
    for (std::size_t offset = note.find(word); offset != std::string_view::npos;
         offset = note.find(word, offset + 1)) {
        const std::size_t start = offset + word.size();
        const std::size_t end = std::min(note.find_first_not_of("0123456789", start), note.size());
        if (end > start) return end;
    }
    return std::string_view::npos;
}

/// A note that cites a line quotes the input before the line number, or after the next colon.
void remove_raw_input(std::string& note) {
    const std::size_t line_end = find_line_number_end(note);
    if (line_end == std::string::npos) return;
    note.resize(std::min(note.find(": ", line_end), note.size()));
    const std::size_t first_quote = note.find('"');
    if (first_quote == std::string::npos) return;
    const std::size_t last_quote = note.rfind('"');
    note.replace(first_quote, last_quote > first_quote ? last_quote + 1 - first_quote : note.size(),
                 "a value");
}

}  // namespace

PipelineDescription::PipelineDescription(std::string_view toml_text) : text_{toml_text} {
    const toml::table root = toml::parse(toml_text);
    const toml::table* stages = root["stages"].as_table();
    if (stages == nullptr) return;
    for (const auto& [name, node] : *stages) {
        const toml::table& stage = *node.as_table();
        for (const auto& [key, option] : stage) {
            if (key == "inputs") {
                inputs_by_stage_[std::string{name.str()}] = collect_strings(option);
            } else if ((key == "with" || key == "without") && option.is_table()) {
                for (const auto& entry : *option.as_table()) {
                    filter_columns_.emplace(entry.first.str());
                }
            } else {
                for (const std::string& value : collect_strings(option)) {
                    if (is_private_path(key, value, !stage.contains("inputs"))) redact_path(value);
                }
            }
        }
    }
}

void PipelineDescription::redact_path(const std::string& path) {
    paths_.push_back(path);
    boost::replace_all(text_, format_toml_string(path),
                       format_toml_string(path.substr(find_file_name(path))));
}

std::string PipelineDescription::redact_note(std::string note) const {
    remove_raw_input(note);
    for (const std::string& path : paths_) {
        const std::string name = path.substr(find_file_name(path));
        if (name.empty() || name == "-") continue;
        boost::replace_all(note, path, name);
        // The host prefixes a relative path with the pipeline file's directory.
        for (std::size_t slash = 0; (slash = note.find('/' + name)) != std::string::npos;) {
            const std::size_t start = note.find_last_of(" \"", slash) + 1;
            note.erase(start, slash + 1 - start);
        }
    }
    return note;
}

std::set<std::string> PipelineDescription::collect_lineage(std::string_view input) const {
    std::set<std::string> lineage;
    for (std::vector<std::string_view> pending{input}; !pending.empty();) {
        const std::string stage{pending.back().substr(0, pending.back().find('.'))};
        pending.pop_back();
        const auto inputs = inputs_by_stage_.find(stage);
        if (!lineage.insert(stage).second || inputs == inputs_by_stage_.end()) continue;
        pending.insert(pending.end(), inputs->second.begin(), inputs->second.end());
    }
    return lineage;
}

}  // namespace knockon::visualization
