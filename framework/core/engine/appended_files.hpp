// Output files that a live run appends to.
#pragma once

#include <vector>

#include "base/file_descriptor.hpp"

namespace knockon::host {

/// A file's length at a checkpoint.
struct FilePosition {
    std::uint64_t length = 0;
    std::uint64_t tail_checksum = 0;  ///< Of the last 4096 bytes.

    bool operator==(const FilePosition&) const = default;

    template <class Archive>
    void state(Archive& archive) {
        archive(length, tail_checksum);
    }
};

/// Opens or creates `file` for appending, and locks it. Throws if another run holds the lock.
FileDescriptor open_to_append(const std::filesystem::path& file, const std::string& name);

FilePosition compute_file_position(const FileDescriptor& file, std::uint64_t length);

/// Whether `file` is at least `position.length` bytes long and matches its checksum.
bool contains_position(const std::filesystem::path& file, FilePosition position);

/// Renames non-empty `files` (alerts.jsonl to alerts.1.jsonl) with the lowest suffix that is free
/// for all of them, and removes empty ones. Returns the new file names.
std::vector<std::string> rotate_files(const std::vector<std::filesystem::path>& files);

std::uint64_t compute_checksum(std::string_view bytes);

}  // namespace knockon::host
