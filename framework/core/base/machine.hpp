// The processor and memory limits of this process.
#pragma once

#include <string>

namespace knockon::host {

/// Returns the number of processors in the affinity mask.
std::size_t count_usable_threads();

/// Returns the memory limit of the cgroup in `line`, from /proc/self/cgroup, or SIZE_MAX.
std::size_t read_cgroup_memory_limit(const std::string& line, const std::string& mount);

/// Returns the minimum of physical memory, the cgroup limits and the process's resource limits.
std::size_t compute_usable_memory();

}  // namespace knockon::host
