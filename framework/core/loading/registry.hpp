// The components and data types in the plugin directories. Not thread-safe.
#pragma once

#include <list>
#include <map>
#include <optional>

#include "base/installation.hpp"
#include "loading/library.hpp"

namespace knockon::host {

class Registry final {
public:
    struct Rejection {
        std::filesystem::path file;
        std::string cause;
    };

    /// Scans the installation, KNOCKON_PLUGIN_PATH and `directories`. A library with a manifest is
    /// loaded on demand. `observer` must outlive the registry.
    Registry(const Installation& installation, const std::vector<std::string>& directories,
             Observer& observer);

    /// Adds a library unless it is already registered. `file` must be canonical.
    void add_library(const std::filesystem::path& file);

    /// Throws if a data type of the library conflicts with a registered one.
    void add_loaded_library(const std::filesystem::path& file, Library loaded);

    /// Throws std::runtime_error if `name` is unknown or ambiguous. An empty `kind` matches any.
    const ComponentInfo& get_component(std::string_view name, std::string_view kind = "");

    /// Returns null if `name` is unknown.
    const KnockonType* find_type(std::string_view name);
    std::vector<std::string> list_type_names();

    /// Loads no library.
    bool is_picture_component(std::string_view component) const;

    /// Loads all libraries. Sorted by name, including duplicate names.
    std::vector<const ComponentInfo*> list_components();

    const std::vector<Rejection>& get_rejections() const { return rejections_; }

private:
    struct ComponentEntry {
        std::string kind;
        std::uint32_t flags;
        std::filesystem::path file;
    };

    void scan_directory(const std::filesystem::path& directory);
    void load_file(const std::filesystem::path& file);
    void load_all();
    void check_types_agree(const Library& library) const;
    std::string describe_missing_component(std::string_view name, std::string_view kind) const;

    Observer& observer_;
    std::multimap<std::string, ComponentEntry, std::less<>> component_entries_;
    std::map<std::filesystem::path, std::optional<Library>> libraries_;  // Empty unless loaded.
    std::list<std::filesystem::path> on_demand_;
    std::map<std::string, const KnockonType*, std::less<>> types_;
    std::vector<Rejection> rejections_;
};

/// Returns one line "NAME KIND FLAGS" per component.
std::string format_manifest(const Library& library);

}  // namespace knockon::host
