#include "parsing/log_format.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>

namespace knockon::parsing {
namespace {

struct FormatExtension {
    std::string_view extension;
    /// `automatic` for a container, which its first bytes identify.
    LogFormat format = LogFormat::automatic;
};

constexpr auto format_extensions = std::to_array<FormatExtension>({
    {".xes", LogFormat::xes},
    {".csv", LogFormat::csv},
    {".tsv", LogFormat::csv},
    {".jsonl", LogFormat::jsonl},
    {".ndjson", LogFormat::jsonl},
    {".json", LogFormat::jsonl},
    {".jsonocel", LogFormat::jsonl},
    {".sqlite"},
    {".parquet"},
    {".pq"},
    {".arrow"},
    {".arrows"},
    {".feather"},
    {".ipc"},
    {".xlsx"},
    {".xlsm"},
    {".xls"},
    {".ods"},
    {".zip"},
    {".tar"},
    {".tgz"},
});

std::string get_lowercase_extension(const std::string& name) {
    return boost::to_lower_copy(std::filesystem::path{name}.extension().string());
}

const FormatExtension* find_format_extension(std::string name) {
    const std::string extension =
        get_lowercase_extension(remove_compression_extension(std::move(name)));
    const auto* found =
        std::ranges::find(format_extensions, extension, &FormatExtension::extension);
    return found == format_extensions.end() ? nullptr : found;
}

std::string_view skip_leading_spaces(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

}  // namespace

std::string remove_compression_extension(std::string name) {
    constexpr std::array<std::string_view, 5> extensions{".gz", ".bz2", ".xz", ".zst", ".zstd"};
    const std::string extension = get_lowercase_extension(name);
    if (std::ranges::contains(extensions, extension)) name.resize(name.size() - extension.size());
    return name;
}

bool has_log_extension(std::string name) {
    return find_format_extension(std::move(name)) != nullptr;
}

LogFormat detect_log_format(std::string name, std::string_view start) {
    const FormatExtension* known = find_format_extension(std::move(name));
    if (known != nullptr && known->format != LogFormat::automatic) return known->format;

    std::string_view text = skip_leading_spaces(start);
    if (text.starts_with('<')) return LogFormat::xes;
    // "[" alone may start the header "[Case ID],[Activity]".
    if (text.starts_with('[')) text = skip_leading_spaces(text.substr(1));
    return text.starts_with('{') ? LogFormat::jsonl : LogFormat::csv;
}

}  // namespace knockon::parsing
