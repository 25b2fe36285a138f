#pragma once

#include <set>
#include <vector>

#include "base/file_descriptor.hpp"
#include "base/observer.hpp"

namespace knockon::host {

/// Exclusive advisory locks on directories, which serialize the publication of concurrent runs.
class DirectoryLock final {
public:
    /// Blocks until it holds every lock. All runs lock in the order of the set, so none deadlocks.
    DirectoryLock(const std::set<std::filesystem::path>& directories, Observer& observer);

    /// Makes the directories' entries durable.
    void sync_directories() const;

private:
    std::vector<FileDescriptor> directories_;
};

}  // namespace knockon::host
