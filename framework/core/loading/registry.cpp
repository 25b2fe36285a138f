#include "loading/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <knockon/schema.hpp>
#include <ranges>
#include <set>
#include <sstream>
#include <utility>

#include "base/diagnostics.hpp"

namespace knockon::host {

namespace fs = std::filesystem;

Registry::Registry(const Installation& installation, const std::vector<std::string>& directories,
                   Observer& observer)
    : observer_{observer} {
    scan_directory(installation.get_plugin_directory());
    const char* variable = std::getenv("KNOCKON_PLUGIN_PATH");
    std::istringstream listed{variable != nullptr ? variable : ""};
    for (std::string directory; std::getline(listed, directory, ':');) scan_directory(directory);
    for (const std::string& directory : directories) {
        if (!fs::is_directory(directory)) {
            throw UsageError{{"--plugin-dir " + directory},
                             fs::exists(directory) ? "this is a file; name its directory"
                                                   : "there is no such directory"};
        }
        scan_directory(directory);
    }
}

void Registry::scan_directory(const fs::path& directory) {
    std::error_code ignored_error;
    std::set<fs::path> files;
    for (const auto& entry : fs::directory_iterator{directory, ignored_error}) {
        if (entry.path().extension() == ".so") files.insert(weakly_canonical(entry.path()));
    }
    for (const fs::path& file : files) add_library(file);
}

void Registry::add_library(const fs::path& file) {
    if (!libraries_.try_emplace(file).second) return;
    std::ifstream manifest{fs::path{file}.replace_extension(".manifest")};
    const std::size_t known = component_entries_.size();
    ComponentEntry component_entry{"", 0, file};
    for (std::string name; manifest >> name >> component_entry.kind >> component_entry.flags;) {
        component_entries_.emplace(name, component_entry);
    }
    if (component_entries_.size() > known) {
        on_demand_.push_back(file);
    } else {
        load_file(file);
    }
}

void Registry::add_loaded_library(const fs::path& file, Library loaded) {
    check_types_agree(loaded);
    const Library& library = libraries_[file].emplace(std::move(loaded));
    for (const KnockonType& type : library.types) types_.emplace(type.name, &type);
    for (const ComponentInfo& info : library.components) {
        component_entries_.emplace(info.get_name(),
                                   ComponentEntry{info.abi.kind, info.abi.flags, file});
    }
}

void Registry::load_file(const fs::path& file) {
    std::erase_if(component_entries_,
                  [&](const auto& component_entry) { return component_entry.second.file == file; });
    try {
        add_loaded_library(file, load_library(file, observer_));
        observer_.on_message(MessageLevel::detail, "loaded " + file.string());
    } catch (const std::exception& error) {
        rejections_.push_back({file, error.what()});
        observer_.on_message(MessageLevel::detail,
                             fmt::format("rejected {}: {}", file.string(), error.what()));
    }
}

void Registry::load_all() {
    for (const fs::path& file : std::exchange(on_demand_, {})) load_file(file);
}

void Registry::check_types_agree(const Library& library) const {
    for (const KnockonType& type : library.types) {
        const auto known = types_.find(type.name);
        if (known == types_.end()) continue;
        const KnockonType& other = *known->second;
        if (type.version == other.version &&
            get_names(tables_of(type)) == get_names(tables_of(other))) {
            continue;
        }
        throw std::runtime_error{fmt::format(
            "its data type \"{}\" (version {}) differs from another plugin's (version {})",
            type.name, type.version, other.version)};
    }
}

const ComponentInfo& Registry::get_component(std::string_view name, std::string_view kind) {
    std::vector<std::string> files;
    for (auto [component_entry, last] = component_entries_.equal_range(name);
         component_entry != last; ++component_entry) {
        files.push_back(component_entry->second.file);
    }
    if (files.size() > 1) {
        throw std::runtime_error{fmt::format("two components are called \"{}\", in {}; remove one",
                                             name, join_strings(files, " and "))};
    }
    if (!files.empty() && on_demand_.remove(files[0]) > 0) load_file(files[0]);
    if (files.empty() || !component_entries_.contains(name))
        throw std::runtime_error{describe_missing_component(name, kind)};

    const auto& library_components = libraries_[files[0]]->components;
    const ComponentInfo& found =
        *std::ranges::find(library_components, name, &ComponentInfo::get_name);
    if (kind.empty() || found.get_kind() == kind) return found;
    throw std::runtime_error{fmt::format("\"{}\" is a {}, not a {}", name, found.get_kind(), kind)};
}

std::string Registry::describe_missing_component(std::string_view name,
                                                 std::string_view kind) const {
    // COMPONENT.setup in a plugin directory says how to install an optional component.
    for (const fs::path& library : libraries_ | std::views::keys) {
        std::ifstream setup_file{library.parent_path() / fmt::format("{}.setup", name)};
        if (std::string instructions; std::getline(setup_file, instructions)) return instructions;
    }
    std::vector<std::string> names;
    for (const auto& [other, component_entry] : component_entries_) {
        if (kind.empty() || component_entry.kind == kind) names.push_back(other);
    }
    const bool is_strategy = !kind.empty() && kind != "stage";
    std::string hint = suggest_name(name, names);
    if (hint.empty()) {
        hint = is_strategy && !names.empty() ? "; there are " + join_strings(names)
                                             : "; see `knockon list`";
        hint += ". For one from a plugin, add --plugin-dir DIR";
    }
    std::string text =
        fmt::format("there is no {} type \"{}\"{}", kind.empty() ? "component" : kind, name, hint);
    for (const auto& [file, cause] : rejections_) {
        text += fmt::format("\n  {} was rejected: {}", file.string(), cause);
    }
    return text;
}

const KnockonType* Registry::find_type(std::string_view name) {
    if (!types_.contains(name)) load_all();
    const auto found = types_.find(name);
    return found != types_.end() ? found->second : nullptr;
}

std::vector<std::string> Registry::list_type_names() {
    load_all();
    return types_ | std::views::keys | std::ranges::to<std::vector>();
}

bool Registry::is_picture_component(std::string_view component) const {
    const auto component_entry = component_entries_.find(component);
    return component_entry != component_entries_.end() &&
           (component_entry->second.flags & KNOCKON_PICTURE) != 0;
}

std::vector<const ComponentInfo*> Registry::list_components() {
    load_all();
    std::vector<const ComponentInfo*> all;
    for (const auto& [file, library] : libraries_) {
        if (!library) continue;
        for (const ComponentInfo& info : library->components) all.push_back(&info);
    }
    std::ranges::stable_sort(all, {}, &ComponentInfo::get_name);
    return all;
}

std::string format_manifest(const Library& library) {
    std::string text;
    for (const ComponentInfo& info : library.components) {
        text += fmt::format("{} {} {}\n", info.get_name(), info.get_kind(), info.abi.flags);
    }
    return text;
}

}  // namespace knockon::host
