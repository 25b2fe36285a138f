#include "loading/library.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/split.hpp>
#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <expected>
#include <knockon/schema.hpp>
#include <list>
#include <map>
#include <mutex>

#include "engine/host_api.hpp"

namespace knockon::host {
namespace {

constexpr int max_record_depth = 8;

thread_local std::string load_failure;

template <class... Arguments>
void require_condition(bool condition, fmt::format_string<Arguments...> cause,
                       Arguments&&... arguments) {
    if (!condition)
        throw std::runtime_error{fmt::format(cause, std::forward<Arguments>(arguments)...)};
}

/// Reads an array whose stride is its first element's `size`. Missing members are zero-filled.
template <class T>
std::vector<T> read_sized_structs(const T* first, std::size_t count, const char* description) {
    if (count == 0) return {};
    require_condition(first != nullptr && first->size > sizeof(first->size),
                      "its {} are missing, or do not start with their size", description);
    std::vector<T> items(count);
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(&items[i], reinterpret_cast<const char*>(first) + i * first->size,
                    std::min(first->size, sizeof(T)));
        items[i].size = sizeof(T);
    }
    return items;
}

const char* replace_null_with_empty(const char* text) {
    return text != nullptr ? text : "";
}

std::vector<OptionInfo> read_options(const KnockonOption* first, std::size_t count, int depth) {
    require_condition(depth <= max_record_depth, "its options are nested over {} deep",
                      max_record_depth);
    std::vector<OptionInfo> options;
    for (KnockonOption& option : read_sized_structs(first, count, "options")) {
        require_condition(option.name != nullptr, "an option has no name");
        const std::string_view name = option.name;
        require_condition(depth > 0 || (name != "type" && name != "inputs"),
                          "no option may be called \"{}\", which pipeline files use", name);
        require_condition(
            option.kind >= KNOCKON_OPTION_BOOLEAN && option.kind <= KNOCKON_OPTION_SLOT,
            "option \"{}\" is of an unknown kind", name);
        require_condition(option.kind != KNOCKON_OPTION_SLOT || option.slot != nullptr,
                          "option \"{}\" does not say what fits its slot", name);
        option.help = replace_null_with_empty(option.help);
        options.push_back({option, read_options(option.fields, option.field_count, depth + 1)});
    }
    return options;
}

std::vector<PortInfo> read_ports(const KnockonPort* first, std::size_t count) {
    std::vector<PortInfo> ports;
    for (KnockonPort& port : read_sized_structs(first, count, "ports")) {
        require_condition(port.name != nullptr && port.types != nullptr,
                          "a port has no name or no type");
        port.help = replace_null_with_empty(port.help);
        ports.push_back({port});
    }
    return ports;
}

ComponentInfo read_component(KnockonComponent abi, const std::filesystem::path& file) {
    require_condition(abi.name != nullptr, "a component has no name");
    require_condition(abi.kind != nullptr && abi.methods != nullptr && abi.create != nullptr,
                      "component \"{}\" lacks its kind, its methods or create()", abi.name);
    abi.summary = replace_null_with_empty(abi.summary);
    ComponentInfo component{abi, file, read_options(abi.options, abi.option_count, 0), {}, {}, {}};
    if (!component.is_stage()) return component;

    const auto& methods = component.methods =
        read_sized_structs(static_cast<const KnockonStageMethods*>(abi.methods), 1, "methods")[0];
    component.inputs = read_ports(methods.inputs, methods.input_count);
    component.outputs = read_ports(methods.outputs, methods.output_count);
    require_condition(
        methods.input_count > 0 ? methods.process != nullptr : methods.pull != nullptr,
        "stage \"{}\" needs inputs and process(), or else pull()", abi.name);
    return component;
}

void check_type(const KnockonType& type) {
    require_condition(type.name != nullptr && type.tables != nullptr && type.table_count > 0,
                      "a data type has no name or no table");
    std::int32_t index = 0;
    for (const KnockonTableSpec& table : tables_of(type)) {
        const bool has_valid_parent = index == 0 ? table.parent == KNOCKON_ROOT
                                                 : table.parent == KNOCKON_HEADER ||
                                                       (table.parent >= 0 && table.parent < index);
        require_condition(
            table.name != nullptr && has_valid_parent,
            "table {} of type \"{}\" has no name, or a parent that does not come before it",
            index++, type.name);
    }
}

/// Calls `knockon_plugin` once per library, however many registries load it.
const KnockonPlugin& call_entry_point(const std::filesystem::path& file) {
    static std::mutex mutex;
    static std::map<void*, std::expected<const KnockonPlugin*, std::string>> results;
    const std::lock_guard lock{mutex};

    // Never destroyed: threads and exit handlers of a plugin may still need its code.
    static auto& loaded = *new std::list<boost::dll::shared_library>;
    using boost::dll::load_mode::rtld_local;
    using boost::dll::load_mode::rtld_now;
    try {
        loaded.emplace_back(absolute(file), rtld_now | rtld_local);
    } catch (const std::system_error& error) {
        // Extracts the dlerror() text from Boost's message.
        const std::string_view description = error.what();
        const std::size_t first = description.find("dlerror: ");
        const std::size_t start = first == description.npos ? 0 : first + std::strlen("dlerror: ");
        require_condition(false, "it cannot be loaded: {}",
                          description.substr(start, description.rfind("): ") - start));
    }
    require_condition(loaded.back().has("knockon_plugin"),
                      "it is not a knockon plugin: it does not export the symbol knockon_plugin");
    const auto [entry, is_new] = results.try_emplace(loaded.back().native());
    auto& result = entry->second;
    if (is_new) {
        load_failure = "no error message";
        result = loaded.back().get<decltype(knockon_plugin)>("knockon_plugin")(&get_host_api());
        if (*result == nullptr) result = std::unexpected{load_failure};
    }
    if (!result) throw std::runtime_error{"its initialization failed: " + result.error()};
    return **result;
}

}  // namespace

std::vector<std::string> OptionInfo::get_choices() const {
    std::vector<std::string> list;
    for (const auto* cursor = choices; cursor != nullptr && *cursor != nullptr; ++cursor)
        list.emplace_back(*cursor);
    return list;
}

std::vector<std::string> PortInfo::get_type_names() const {
    std::vector<std::string> list;
    return boost::split(list, std::string_view{types}, [](char c) { return c == '|'; });
}

bool PortInfo::accepts_type(std::string_view type) const {
    return accepts_any_type() || std::ranges::contains(get_type_names(), type);
}

void record_load_failure(std::string_view message) {
    load_failure = message;
}

Library load_library(const std::filesystem::path& file, Observer& observer) {
    const std::string crash_text =
        fmt::format("knockon: {} crashed while it was loaded\n", file.string());
    const CrashMessageScope scope{observer, crash_text};
    const KnockonPlugin& descriptor = call_entry_point(file);
    require_condition(
        descriptor.abi_version == KNOCKON_ABI_VERSION,
        "it was built for ABI version {}, and this knockon has version {}; rebuild it",
        descriptor.abi_version, KNOCKON_ABI_VERSION);
    return read_library(descriptor, file);
}

Library read_library(const KnockonPlugin& descriptor, const std::filesystem::path& file) {
    const KnockonPlugin plugin = read_sized_structs(&descriptor, 1, "descriptions")[0];
    Library library{replace_null_with_empty(plugin.name),
                    {},
                    read_sized_structs(plugin.types, plugin.type_count, "types")};
    for (KnockonType& type : library.types) {
        check_type(type);
        type.summary = replace_null_with_empty(type.summary);
    }
    for (const auto& component :
         read_sized_structs(plugin.components, plugin.component_count, "components")) {
        library.components.push_back(read_component(component, file));
    }
    return library;
}

}  // namespace knockon::host
