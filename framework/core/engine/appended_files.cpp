#include "engine/appended_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace knockon::host {

using std::filesystem::path;

FileDescriptor open_to_append(const path& file, const std::string& name) {
    FileDescriptor opened{open(file.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666), name};
    if (flock(opened.get_fd(), LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
        throw std::runtime_error{fmt::format(
            "another run is writing {}; stop it, or choose another directory with -o", name)};
    }
    return opened;
}

FilePosition compute_file_position(const FileDescriptor& file, std::uint64_t length) {
    return {length, compute_checksum(file.read_before(length, 4096))};
}

bool contains_position(const path& file, FilePosition position) {
    if (position.length == 0) return true;
    if (!is_regular_file(file) || file_size(file) < position.length) return false;
    return compute_file_position({open(file.c_str(), O_RDONLY | O_CLOEXEC), file},
                                 position.length) == position;
}

std::vector<std::string> rotate_files(const std::vector<path>& files) {
    std::vector<FileDescriptor> locks;
    std::vector<path> existing_files;
    for (const path& file : files) {
        if (!exists(file)) continue;
        locks.push_back(open_to_append(file, file));
        existing_files.push_back(file);
    }
    int suffix = 1;
    const auto add_suffix = [&](path file) {
        return file.replace_extension(fmt::format("{}{}", suffix, file.extension().string()));
    };
    while (std::ranges::any_of(files, [&](const path& file) { return exists(add_suffix(file)); })) {
        ++suffix;
    }
    std::vector<std::string> rotated_names;
    for (const path& file : existing_files) {
        if (is_empty(file)) {
            remove(file);
            continue;
        }
        rename(file, add_suffix(file));
        rotated_names.push_back(add_suffix(file).filename());
    }
    return rotated_names;
}

std::uint64_t compute_checksum(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace knockon::host
