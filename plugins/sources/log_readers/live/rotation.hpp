// Finds the files that log rotation creates.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace knockon::log_readers {

/// Identifies a file independently of its name.
struct FileIdentity {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;

    bool operator==(const FileIdentity&) const = default;
};

/// Recognizes a file after it has been renamed or compressed.
struct FileFingerprint {
    static constexpr std::size_t max_prefix_bytes = 4096;

    FileIdentity identity;
    std::filesystem::file_time_type write_time;  ///< When it was opened.
    std::string prefix;
};

struct SuccessorFile {
    std::string path;
    /// The current file is no longer among the rotations, so later ones may be deleted too.
    bool may_follow_gap = false;
};

/// Returns the minimum time if `file` does not exist.
std::filesystem::file_time_type get_write_time(const std::string& file);

/// Returns nullopt unless `path` is a regular file.
std::optional<FileIdentity> get_file_identity(const std::string& path);

/// The other files in the directory of `log` whose names start with its stem, newest first.
std::vector<std::string> list_sibling_files(const std::string& log);

/// The file written after `current`: a later rotation such as LOG.1, LOG.1.gz or LOG-20240131, or
/// else `log` itself. Returns nullopt while that file is missing or empty.
std::optional<SuccessorFile> find_successor_file(const FileFingerprint& current,
                                                 const std::string& log);

}  // namespace knockon::log_readers
