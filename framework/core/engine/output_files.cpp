#include "engine/output_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "base/diagnostics.hpp"
#include "engine/directory_lock.hpp"

namespace knockon::host {

namespace fs = std::filesystem;

namespace {

/// The output directory is created only when a file is published.
fs::path find_existing_ancestor(const fs::path& file) {
    fs::path directory = file.parent_path();
    while (!exists(directory)) directory = directory.parent_path();
    return directory;
}

/// Some file systems, such as FAT, take all permissions from their mount options.
void check_chmod_result(int result, const std::string& name) {
    if (result == 0 || errno == EPERM || errno == EOPNOTSUPP) return;
    throw std::system_error{errno, std::generic_category(), "cannot set the mode of " + name};
}

}  // namespace

void OutputFiles::create_directory(const fs::path& directory) const {
    if (is_directory(directory)) return;
    create_directory(directory.parent_path());
    const auto check_result = [&](int result) {
        if (result == 0) return;
        throw std::system_error{errno, std::generic_category(),
                                "cannot create the directory " + directory.string()};
    };
    const int result = mkdir(directory.c_str(), ACCESSPERMS);
    if (result < 0 && errno == EEXIST) return;  // A concurrent run has created it.
    check_result(result);
    struct stat file_status{};
    check_result(stat(directory.c_str(), &file_status));
    const mode_t mode = file_status.st_mode & ALLPERMS;
    const mode_t allowed_mode = mode & inputs_.compute_allowed_mode(directory, file_status.st_gid);
    if (allowed_mode != mode) check_chmod_result(chmod(directory.c_str(), allowed_mode), directory);
}

void OutputFiles::restrict_permissions(const OutputFile& file, std::optional<mode_t> mode) const {
    struct stat file_status{};
    file.descriptor.check_result(fstat(file.descriptor.get_fd(), &file_status));
    const mode_t allowed_mode = secret_paths_.contains(file.name)
                                    ? S_IRUSR | S_IWUSR
                                    : inputs_.compute_allowed_mode(file.target, file_status.st_gid);
    const mode_t new_mode = mode.value_or(file_status.st_mode) & allowed_mode & ACCESSPERMS;
    if (new_mode == (file_status.st_mode & ACCESSPERMS)) return;
    check_chmod_result(fchmod(file.descriptor.get_fd(), new_mode), file.name);
}

void OutputFiles::open_descriptor(OutputFile& file) const {
    struct stat file_status{};
    const bool exists = stat(file.name.c_str(), &file_status) == 0;
    if (exists && !S_ISREG(file_status.st_mode)) {
        file.descriptor = {::open(file.name.c_str(), O_WRONLY | O_CLOEXEC), file.name};
        return;
    }
    file.target = weakly_canonical(fs::absolute(file.name));
    file.descriptor =
        FileDescriptor::create_anonymous(find_existing_ancestor(file.target), 0666, file.name);
    file.pending = true;
    restrict_permissions(file, exists ? std::optional{file_status.st_mode} : std::nullopt);
}

OutputFile& OutputFiles::open(const std::string& path, std::uint32_t mode) {
    if (inputs_.contains_file(path)) throw std::runtime_error{path + " is an input of this run"};
    OutputFile file{path, {}, mode, {}};
    if (path == "-") {
        file.descriptor = {dup(STDOUT_FILENO), "to standard output"};
        uses_standard_output_ = true;
    } else {
        open_descriptor(file);
        if (!std::ranges::contains(written_paths_, path)) written_paths_.push_back(path);
    }
    files_.push_back(std::move(file));
    if (appending_ && mode == KNOCKON_WRITE_APPEND) begin_appending();
    return files_.back();
}

void OutputFiles::begin_appending() {
    appending_ = true;
    const auto is_pending_append = [](const OutputFile& file) {
        return file.pending && file.mode == KNOCKON_WRITE_APPEND;
    };
    std::vector<fs::path> new_files;
    for (const OutputFile& file : files_) {
        if (is_pending_append(file) && !positions_.contains(file.target))
            new_files.push_back(file.target);
    }
    if (const auto rotated_names = rotate_files(new_files); !rotated_names.empty()) {
        observer_.on_message(
            MessageLevel::warning,
            fmt::format("an earlier run's results are kept as {}; a run resumes an earlier one "
                        "only if both have --checkpoint FILE",
                        join_strings(rotated_names)));
    }
    for (OutputFile& file : files_) {
        if (!is_pending_append(file)) continue;
        create_directory(file.target.parent_path());
        const auto position = positions_.find(file.target);
        if (position == positions_.end()) file.descriptor.link_as(file.target);
        file.descriptor = open_to_append(file.target, file.name);
        file.pending = false;
        if (position == positions_.end()) continue;
        restrict_permissions(file);
        file.descriptor.check_result(
            ftruncate(file.descriptor.get_fd(), static_cast<off_t>(position->second.length)));
    }
}

void OutputFiles::restore_positions(const FilePositions& positions, const fs::path& directory) {
    for (const auto& [name, position] : positions) {
        positions_[weakly_canonical(absolute(directory) / name)] = position;
    }
}

void OutputFiles::commit_finished(const std::function<bool(const KnockonContext*)>& is_finished) {
    for (OutputFile& file : files_) {
        if (!file.pending || file.mode != KNOCKON_WRITE_WHOLE) continue;
        if (is_finished(file.writer)) {
            publish_files({&file});
            file.pending = false;
        } else if (file.descriptor.get_size() > 0) {
            throw std::runtime_error{
                file.name +
                " is not an append-mode file, so it cannot be resumed; remove its "
                "stage, or leave out --checkpoint"};
        }
    }
}

FilePositions OutputFiles::sync_appended_files(const fs::path& directory) {
    for (const OutputFile& file : files_) {
        if (file.mode != KNOCKON_WRITE_APPEND || file.target.empty()) continue;
        const FilePosition position =
            compute_file_position(file.descriptor, file.descriptor.get_size());
        if (std::exchange(positions_[file.target], position) == position) continue;
        file.descriptor.check_result(fdatasync(file.descriptor.get_fd()));
    }
    const fs::path base = weakly_canonical(absolute(directory));
    FilePositions positions;
    for (const auto& [file, position] : positions_)
        positions[file.lexically_relative(base)] = position;
    return positions;
}

void OutputFiles::close(OutputFile& file) {
    if (file.mode != KNOCKON_WRITE_SNAPSHOT) return;
    if (file.pending) publish_files({&file});
    files_.remove_if([&](const OutputFile& entry) { return &entry == &file; });
}

void OutputFiles::commit() {
    std::vector<OutputFile*> pending;
    for (OutputFile& file : files_) {
        if (file.pending) {
            pending.push_back(&file);
        } else if (!file.target.empty()) {
            file.descriptor.sync_to_disk();
        }
    }
    publish_files(pending);
    files_.clear();
}

void OutputFiles::publish_files(const std::vector<OutputFile*>& files) {
    // Starts the writeback of all files before waiting for any, which saves journal commits.
    for (const OutputFile* file : files) {
        sync_file_range(file->descriptor.get_fd(), 0, 0, SYNC_FILE_RANGE_WRITE);
    }
    std::set<fs::path> directories;
    for (const OutputFile* file : files) {
        file->descriptor.sync_to_disk();
        directories.insert(file->target.parent_path());
    }
    for (const fs::path& directory : directories) create_directory(directory);
    const DirectoryLock lock{directories, observer_};

    observer_.on_publish_begin();
    // Links all files before renaming any: linking can fail with ENOSPC or EACCES, while a rename
    // within a directory practically cannot.
    std::vector<fs::path> staged;
    try {
        for (OutputFile* file : files) {
            staged.push_back(file->target.parent_path() /
                             fmt::format(".knockon-{}-{}", gettid(), staged.size()));
            file->descriptor.link_as(staged.back());
        }
        for (const auto& [file, path] : std::views::zip(files, staged)) {
            file->descriptor.check_result(std::rename(path.c_str(), file->target.c_str()));
        }
        lock.sync_directories();
    } catch (...) {
        for (const fs::path& path : staged) unlink(path.c_str());
        observer_.on_publish_end();
        throw;
    }
    observer_.on_publish_end();
}

}  // namespace knockon::host
