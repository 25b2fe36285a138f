// The output files of a run. Each is published atomically, except in append mode.
#pragma once

#include <knockon/abi.h>

#include <functional>
#include <list>
#include <map>
#include <set>
#include <vector>

#include "base/observer.hpp"
#include "engine/appended_files.hpp"
#include "engine/input_files.hpp"

namespace knockon::host {

struct OutputFile {
    void write(std::string_view bytes) const { descriptor.write(bytes); }

    std::string name;              ///< For messages.
    std::filesystem::path target;  ///< With symbolic links resolved.
    std::uint32_t mode;
    FileDescriptor descriptor;
    bool pending = false;  ///< Still anonymous.
    KnockonContext* writer = nullptr;
};

/// Keyed by path relative to the output directory.
using FilePositions = std::map<std::string, FilePosition>;

class OutputFiles final {
public:
    OutputFiles(const InputFiles& inputs, Observer& observer)
        : inputs_{inputs}, observer_{observer} {}

    /// Limits the file that is later opened as `path` to mode 0600.
    void mark_secret(const std::string& path) { secret_paths_.insert(path); }

    /// Creates the canonical path `directory` and its ancestors, no more readable than the inputs.
    void create_directory(const std::filesystem::path& directory) const;

    /// `mode` is one of KNOCKON_WRITE_*. Devices, pipes and "-" are written directly.
    OutputFile& open(const std::string& path, std::uint32_t mode);

    /// Publishes a snapshot immediately; other files wait for `commit`.
    void close(OutputFile& file);

    /// Publishes all pending files durably. Concurrent runs publish one after the other.
    void commit();

    /// Publishes the append-mode files, which are anonymous until then so that a failed start
    /// changes nothing. Each is truncated to its restored position, or else an existing file is
    /// rotated.
    void begin_appending();

    /// Call before any file is opened.
    void restore_positions(const FilePositions& positions, const std::filesystem::path& directory);

    /// Publishes the KNOCKON_WRITE_WHOLE files of finished writers, since a resumed run does not
    /// rewrite them. Throws if an unfinished writer has written to such a file.
    void commit_finished(const std::function<bool(const KnockonContext*)>& is_finished);

    /// Flushes the append-mode files to disk, and returns their positions.
    FilePositions sync_appended_files(const std::filesystem::path& directory);

    /// In order of first opening.
    const std::vector<std::string>& get_written_paths() const { return written_paths_; }
    bool uses_standard_output() const { return uses_standard_output_; }

private:
    void open_descriptor(OutputFile& file) const;
    /// Sets the permissions to `mode`, or else the current ones, without those that an input lacks.
    void restrict_permissions(const OutputFile& file, std::optional<mode_t> mode = {}) const;
    void publish_files(const std::vector<OutputFile*>& files);

    const InputFiles& inputs_;
    Observer& observer_;
    std::set<std::string> secret_paths_;
    std::list<OutputFile> files_;
    std::vector<std::string> written_paths_;
    std::map<std::filesystem::path, FilePosition> positions_;
    bool appending_ = false;
    bool uses_standard_output_ = false;
};

}  // namespace knockon::host
