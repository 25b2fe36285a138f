// Loads a plugin library and validates its descriptions.
#pragma once

#include <knockon/abi.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/observer.hpp"

namespace knockon::host {

/// The descriptions below are validated copies, extended to this host's version of each struct.
struct OptionInfo : KnockonOption {
    std::vector<OptionInfo> members;

    bool has_flag(std::uint32_t flag) const { return (flags & flag) != 0; }
    std::vector<std::string> get_choices() const;
};

struct PortInfo : KnockonPort {
    bool has_flag(std::uint32_t flag) const { return (flags & flag) != 0; }
    bool accepts_any_type() const { return std::string_view{types} == "*"; }
    bool accepts_type(std::string_view type) const;
    std::vector<std::string> get_type_names() const;
};

struct ComponentInfo {
    KnockonComponent abi;
    std::filesystem::path file;
    std::vector<OptionInfo> options;
    // For a stage:
    KnockonStageMethods methods;
    std::vector<PortInfo> inputs;
    std::vector<PortInfo> outputs;

    std::string_view get_name() const { return abi.name; }
    std::string_view get_kind() const { return abi.kind; }
    bool is_stage() const { return get_kind() == "stage"; }
};

struct Library {
    std::string name;
    std::vector<ComponentInfo> components;
    std::vector<KnockonType> types;
};

/// Loads `file` permanently. Throws std::runtime_error if it is not a usable plugin. Thread-safe.
Library load_library(const std::filesystem::path& file, Observer& observer);

/// Validates and copies the description of a plugin of this ABI version.
Library read_library(const KnockonPlugin& descriptor, const std::filesystem::path& file);

/// Records the error message of the plugin that this thread is loading.
void record_load_failure(std::string_view message);

}  // namespace knockon::host
