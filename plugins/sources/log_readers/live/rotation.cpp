#include "live/rotation.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "io/input.hpp"

namespace knockon::log_readers {
namespace {

bool has_text(const std::string& file) {
    constexpr std::size_t byte_order_mark = 3;
    std::error_code error;
    return std::filesystem::file_size(file, error) > byte_order_mark && !error;
}

std::filesystem::path remove_compression_extension(std::filesystem::path file) {
    constexpr std::array<std::string_view, 4> extensions{".gz", ".bz2", ".xz", ".zst"};
    const bool is_compressed = std::ranges::contains(extensions, file.extension().string());
    return is_compressed ? file.replace_extension() : file;
}

/// Returns the suffix of LOG.1.gz or LOG-20240131 without its separator and compression extension.
/// It is empty if `file` is not a rotation of `log`.
std::string get_rotation_suffix(const std::filesystem::path& file,
                                const std::filesystem::path& log) {
    const std::string name = remove_compression_extension(file).filename();
    const std::string log_name = log.filename();
    const bool is_rotation =
        name.size() > log_name.size() && name.starts_with(log_name) &&
        name.find_first_of(".-_", log_name.size()) == log_name.size() &&
        name.find_first_not_of("0123456789.-_", log_name.size()) == std::string::npos;
    return is_rotation ? name.substr(log_name.size() + 1) : "";
}

/// For equal write times: a higher rotation number is older, and a higher date is newer.
bool is_newer_suffix(const std::string& first, const std::string& second) {
    constexpr std::size_t min_date_length = 6;
    if (first.size() != second.size()) return first.size() < second.size();
    return first.size() < min_date_length ? first < second : first > second;
}

bool has_same_prefix(const std::string& file, const FileFingerprint& fingerprint) {
    try {
        return io::Input{file}.peek(FileFingerprint::max_prefix_bytes) == fingerprint.prefix;
    } catch (const std::runtime_error&) {
        return false;  // Opening it as the successor reports the error.
    }
}

}  // namespace

std::optional<FileIdentity> get_file_identity(const std::string& path) {
    struct stat status{};
    if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
    return FileIdentity{status.st_dev, status.st_ino};
}

std::filesystem::file_time_type get_write_time(const std::string& file) {
    std::error_code error;
    return std::filesystem::last_write_time(file, error);
}

std::vector<std::string> list_sibling_files(const std::string& log) {
    const std::filesystem::path absolute_path = std::filesystem::absolute(log);
    std::vector<std::pair<std::filesystem::file_time_type, std::string>> found;
    std::error_code unreadable;
    for (const auto& entry :
         std::filesystem::directory_iterator{absolute_path.parent_path(), unreadable}) {
        const std::filesystem::path& file = entry.path();
        if (file.filename() == absolute_path.filename() ||
            !file.filename().string().starts_with(absolute_path.stem().string()) ||
            !get_file_identity(file)) {
            continue;
        }
        // A compressed file is incomplete while its original exists.
        const std::filesystem::path original = remove_compression_extension(file);
        if (original == file || !get_file_identity(original)) {
            found.emplace_back(get_write_time(file), file);
        }
    }
    std::ranges::sort(found, [&](const auto& a, const auto& b) {
        if (a.first != b.first) return a.first > b.first;
        return is_newer_suffix(get_rotation_suffix(a.second, log),
                               get_rotation_suffix(b.second, log));
    });
    return found | std::views::values | std::ranges::to<std::vector>();
}

std::optional<SuccessorFile> find_successor_file(const FileFingerprint& current,
                                                 const std::string& log) {
    if (get_file_identity(log) == current.identity) return std::nullopt;
    // Compression may truncate the write time to seconds.
    const auto min_write_time = std::chrono::floor<std::chrono::seconds>(current.write_time);
    std::vector<std::string> files = list_sibling_files(log);
    std::ranges::reverse(files);

    auto position = std::ranges::find(files, std::optional{current.identity}, get_file_identity);
    if (position == files.end()) {
        position = std::ranges::find_if(files, [&](const std::string& file) {
            return get_write_time(file) >= min_write_time && has_same_prefix(file, current);
        });
    }
    const bool is_missing = position == files.end();
    for (const std::string& file :
         std::ranges::subrange{is_missing ? files.begin() : position + 1, files.end()}) {
        if (get_rotation_suffix(file, log).empty() || !has_text(file)) continue;
        if (!is_missing || get_write_time(file) > current.write_time) {
            return SuccessorFile{file, is_missing};
        }
    }
    return has_text(log) ? std::optional{SuccessorFile{log}} : std::nullopt;
}

}  // namespace knockon::log_readers
