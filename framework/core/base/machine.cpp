#include "base/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace knockon::host {
namespace {

/// The limits of a cgroup's ancestors also apply to it.
std::size_t read_min_limit(const std::string& mount, std::filesystem::path group,
                           const char* file) {
    std::size_t min_limit = SIZE_MAX;
    for (;; group = group.parent_path()) {
        std::size_t limit = 0;
        if (std::ifstream{mount + (group / file).string()} >> limit)
            min_limit = std::min(min_limit, limit);
        if (!group.has_relative_path()) return min_limit;
    }
}

}  // namespace

std::size_t count_usable_threads() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::size_t read_cgroup_memory_limit(const std::string& line, const std::string& mount) {
    // `line` is "ID:CONTROLLERS:PATH", with no controllers in version 2. PATH may contain colons.
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::")) return read_min_limit(mount, group, "memory.max");
    if (line.find(":memory:") == std::string::npos) return SIZE_MAX;
    return read_min_limit(mount + "/memory", group, "memory.limit_in_bytes");
}

std::size_t compute_usable_memory() {
    std::size_t min_limit = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit limit{};
        if (getrlimit(resource, &limit) == 0)
            min_limit = std::min<std::size_t>(min_limit, limit.rlim_cur);
    }
    std::ifstream groups{"/proc/self/cgroup"};
    for (std::string line; std::getline(groups, line);) {
        min_limit = std::min(min_limit, read_cgroup_memory_limit(line, "/sys/fs/cgroup"));
    }
    return min_limit;
}

}  // namespace knockon::host
