#include "engine/input_files.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>

#include <algorithm>

namespace knockon::host {

namespace fs = std::filesystem;

void InputFiles::add_data(const std::string& input) {
    add_path(input == "-" ? "/dev/stdin" : input);
    if (input == "-") return;
    std::error_code ignored_error;  // The reader reports an input that cannot be read.
    for (const fs::directory_entry& entry : fs::directory_iterator{input, ignored_error}) {
        if (entry.is_regular_file(ignored_error)) add_path(entry.path());
    }
}

void InputFiles::add_path(const fs::path& path) {
    if (!paths_.insert(path).second) return;
    add_restriction(path, false);
    std::error_code ignored_error;  // An anonymous pipe has no canonical path.
    for (fs::path directory = canonical(path, ignored_error).parent_path();
         !directory.empty() && ancestors_.insert(directory).second;
         directory = directory.parent_path()) {
        add_restriction(directory, true);
    }
}

void InputFiles::add_restriction(const fs::path& path, bool is_ancestor) {
    const mode_t group_bit = is_ancestor ? S_IXGRP : S_IRGRP;
    const mode_t other_bit = is_ancestor ? S_IXOTH : S_IROTH;
    struct stat file_status{};
    const bool has_group_bit =
        stat(path.c_str(), &file_status) == 0 && (file_status.st_mode & group_bit) != 0;
    if (has_group_bit && (file_status.st_mode & other_bit) != 0) return;
    // With an access control list, the group bits are its mask, not the owning group's rights.
    const bool admits_group =
        has_group_bit && getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) <= 0;
    restrictions_.insert({is_ancestor ? path : fs::path{},
                          admits_group ? std::optional{file_status.st_gid} : std::nullopt});
}

bool InputFiles::contains_file(const std::string& path) const {
    std::error_code ignored_error;
    const fs::path file = weakly_canonical(fs::path{path}, ignored_error);
    return path != "-" && is_regular_file(file, ignored_error) &&
           std::ranges::any_of(paths_, [&](const fs::path& input) {
               return equivalent(input, file, ignored_error);
           });
}

mode_t InputFiles::compute_allowed_mode(const fs::path& output, gid_t group) const {
    mode_t mode = ALLPERMS;
    for (const Restriction& restriction : restrictions_) {
        const fs::path& directory = restriction.directory;
        if (!directory.empty() && std::ranges::mismatch(directory, output).in1 == directory.end()) {
            continue;
        }
        mode &= ~(restriction.group == group ? S_IRWXO : S_IRWXG | S_IRWXO);
    }
    return mode;
}

}  // namespace knockon::host
