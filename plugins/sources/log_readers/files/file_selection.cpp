#include "files/file_selection.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <knockon/options.hpp>
#include <map>

#include "parsing/log_format.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::log_readers {
namespace {

bool is_metadata_name(std::string_view path) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return name.starts_with('.') || name.starts_with("~$") || name == "_SUCCESS" ||
           path.starts_with("__MACOSX/");
}

std::vector<std::size_t> find_name_indices(std::span<const std::string> names, auto predicate) {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (predicate(names[index])) indices.push_back(index);
    }
    return indices;
}

std::vector<std::string> list_directory_logs(const std::filesystem::path& directory,
                                             Context context) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator{directory}) {
        names.push_back(entry.path().filename().string() + (entry.is_directory() ? "/" : ""));
    }
    std::ranges::sort(names, [](const std::string& a, const std::string& b) {
        return ::strverscmp(a.c_str(), b.c_str()) < 0;
    });
    const std::vector<std::size_t> indices = find_log_names(names);
    if (indices.empty()) {
        throw OptionError{"path", fmt::format("the directory {} has no log, and subdirectories are "
                                              "not searched; it contains {}",
                                              directory.string(), parsing::quote_names(names))};
    }
    note_unselected_names(context, directory.string(), names, indices);
    std::vector<std::string> paths;
    paths.reserve(indices.size());
    for (const std::size_t index : indices) paths.push_back(directory / names[index]);
    return paths;
}

/// A file beside its copy, compressed or in another format, would count each event twice.
void reject_duplicate_files(std::span<const std::string> paths) {
    std::map<std::string, std::string_view> paths_by_key;
    for (const std::string& path : paths) {
        std::error_code error;
        const std::string resolved = std::filesystem::canonical(path, error);
        std::filesystem::path key = parsing::remove_compression_extension(error ? path : resolved);
        if (parsing::has_log_extension(key)) key.replace_extension();
        const auto [first, is_new] = paths_by_key.emplace(key, path);
        if (is_new) continue;
        throw OptionError{"path", fmt::format("{} and {} are the same log, whose events would "
                                              "count twice; name or keep only one",
                                              first->second, path)};
    }
}

}  // namespace

std::vector<std::size_t> find_log_names(std::span<const std::string> names) {
    const auto is_file = [](const std::string& name) {
        return !name.ends_with('/') && !is_metadata_name(name);
    };
    const auto indices = find_name_indices(names, [&](const std::string& name) {
        return is_file(name) && parsing::has_log_extension(name);
    });
    return indices.empty() ? find_name_indices(names, is_file) : indices;
}

std::vector<std::size_t> find_matching_names(std::span<const std::string> names,
                                             const std::string& pattern) {
    const bool is_exact = std::ranges::contains(names, pattern);
    return find_name_indices(names, [&](const std::string& name) {
        return is_exact ? name == pattern : ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    });
}

std::string quote_selected_names(std::span<const std::string> names,
                                 std::span<const std::size_t> indices) {
    std::vector<std::string> selected;
    for (const std::size_t index : indices) selected.push_back(names[index]);
    return parsing::quote_names(selected);
}

void note_unselected_names(Context context, std::string_view container,
                           std::span<const std::string> names,
                           std::span<const std::size_t> indices) {
    std::vector<std::string> unselected;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (std::ranges::binary_search(indices, index) || is_metadata_name(names[index])) continue;
        unselected.push_back(names[index]);
    }
    if (unselected.empty()) return;
    context.note(fmt::format("not read from {}: {}", container, parsing::quote_names(unselected)));
}

std::vector<std::string> expand_directories(std::span<const std::string> paths, Context context) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        if (std::error_code error; path != "-" && std::filesystem::is_directory(path, error)) {
            files.append_range(list_directory_logs(path, context));
        } else {
            files.push_back(path);
        }
    }
    if (files.empty()) throw OptionError{"path", "the list is empty; name at least one log"};
    if (files.size() > 1) reject_duplicate_files(files);
    return files;
}

}  // namespace knockon::log_readers
