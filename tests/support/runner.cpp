#define CATCH_CONFIG_RUNNER
#include "engine/host_api.hpp"
#include "support/catch.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should abort the tests.
int main(int argc, char** argv) {
    // Symbols need the host function table, also in tests that run no pipeline.
    knockon::host::get_host_api();
    return Catch::Session{}.run(argc, argv);
}
