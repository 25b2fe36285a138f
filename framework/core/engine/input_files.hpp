// The files that a run reads. No output may replace one, or be readable by more users.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <set>
#include <string>

namespace knockon::host {

class InputFiles final {
public:
    /// Adds a file, or a directory with the files in it. "-" is standard input.
    void add_data(const std::string& input);

    /// Adds a file whose permissions do not restrict those of the outputs.
    void add_configuration(const std::filesystem::path& file) { paths_.insert(file); }

    /// Whether `path` is a regular file that is an input under any name.
    bool contains_file(const std::string& path) const;

    /// Returns the permission bits that the canonical path `output` may have in the group `group`.
    mode_t compute_allowed_mode(const std::filesystem::path& output, gid_t group) const;

private:
    /// An input, or a directory above one, that not every user can read.
    struct Restriction {
        /// Outputs below this directory are exempt, since it protects them too. Empty for an input.
        std::filesystem::path directory;
        /// The group that has access besides the owner.
        std::optional<gid_t> group;

        auto operator<=>(const Restriction&) const = default;
    };

    void add_path(const std::filesystem::path& path);
    void add_restriction(const std::filesystem::path& path, bool is_ancestor);

    std::set<std::filesystem::path> paths_;
    std::set<std::filesystem::path> ancestors_;
    std::set<Restriction> restrictions_;
};

}  // namespace knockon::host
