#include "engine/output_files.hpp"

#include <unistd.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

TEST_CASE("a large output file is published atomically") {
    const Workspace workspace;
    const bool succeeds = GENERATE(true, false);
    constexpr std::size_t part_size = 3 << 20;
    const std::string letters = "abcdefghijklmnopqrstuvwxyz";
    {
        host::Observer observer;
        const host::InputFiles inputs;
        host::OutputFiles files{inputs, observer};
        const host::OutputFile& file = files.open(workspace.get_path("large"), KNOCKON_WRITE_WHOLE);
        for (const char letter : letters) file.write(std::string(part_size, letter));
        if (succeeds) files.commit();
    }
    REQUIRE(workspace.has_file("large") == succeeds);
    if (!succeeds) return;
    CHECK(file_size(workspace.get_path("large")) == part_size * letters.size());
    CHECK(workspace.run_checked("tr -s a-z <large").stdout_text == letters);
}

TEST_CASE("the least readable of several inputs, or of a directory's files, limits the outputs") {
    const Workspace workspace;
    workspace.run_checked(
        "umask 022; mkdir logs; touch logs/{a,b} c d; chmod 640 logs/b; chmod 600 d");
    const std::filesystem::path output = canonical(workspace.get_path()) / "out";
    host::InputFiles inputs;
    inputs.add_data(workspace.get_path("c"));
    CHECK((inputs.compute_allowed_mode(output, getegid()) & 0777) == 0777);
    inputs.add_data(workspace.get_path("logs"));
    CHECK(inputs.contains_file(workspace.get_path("logs/a")));
    CHECK((inputs.compute_allowed_mode(output, getegid()) & 0777) == 0770);
    CHECK((inputs.compute_allowed_mode(output, getegid() + 1) & 0777) == 0700);
    inputs.add_data(workspace.get_path("d"));
    CHECK((inputs.compute_allowed_mode(output, getegid()) & 0777) == 0700);
}

}  // namespace
}  // namespace knockon::test
