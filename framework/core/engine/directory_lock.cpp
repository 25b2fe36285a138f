#include "engine/directory_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace knockon::host {

DirectoryLock::DirectoryLock(const std::set<std::filesystem::path>& directories,
                             Observer& observer) {
    for (const std::filesystem::path& directory : directories) {
        const int fd = open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        // A write-only directory cannot be opened, and NFS cannot lock a directory.
        if (fd < 0 && errno == EACCES) continue;
        directories_.emplace_back(fd, directory);
        if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) continue;
        observer.on_message(MessageLevel::info,
                            "waiting for another process to unlock " + directory.string());
        directories_.back().check_result(TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)));
    }
}

void DirectoryLock::sync_directories() const {
    for (const FileDescriptor& directory : directories_) directory.sync_to_disk();
}

}  // namespace knockon::host
