#include "base/machine.hpp"
#include "base/units.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("durations and byte sizes are parsed with their units") {
    CHECK((host::parse_duration("1d 12h") == 36h));
    CHECK((host::parse_duration("1.5 hours") == 90min));
    CHECK((host::parse_duration("250ms") == 250ms));
    for (const char* invalid : {"", "7", "d", "-1d", "7 months", "nan s", "9999999999999w"}) {
        CHECK(!host::parse_duration(invalid));
    }
    CHECK(host::parse_bytes("1.5GiB") == 3UL << 29);
    CHECK(host::parse_bytes("4096") == 4096);
}

TEST_CASE("a cgroup's memory limit is the minimum over its ancestors") {
    const Workspace mount;
    mount.write_text("pods/memory.max", "3000\n");
    mount.write_text("pods/free/memory.max", "max\n");
    mount.write_text("pods/a.slice:cri-containerd:1f/memory.max", "2000\n");
    mount.write_text("memory/jobs/memory.limit_in_bytes", "1000\n");
    const auto limit = [&](const char* line) {
        return host::read_cgroup_memory_limit(line, mount.get_path());
    };
    CHECK(limit("0::/pods/free") == 3000);
    CHECK(limit("0::/pods/a.slice:cri-containerd:1f") == 2000);
    CHECK(limit("0::/") == SIZE_MAX);
    CHECK(limit("4:memory:/jobs") == 1000);
    CHECK(limit("3:cpu:/jobs") == SIZE_MAX);
}

}  // namespace
}  // namespace knockon::test
