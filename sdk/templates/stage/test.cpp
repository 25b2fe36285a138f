#include <knockon/testing.hpp>

int main() {
    const char* log = R"(
        {"case": "1", "events": [{"activity": "Check"}, {"activity": "Ship"}]}
        {"case": "2", "events": [{"activity": "Check"}]}
    )";

    const auto counts = knockon::testing::run_stage("@NAME@", "min_events = 2", {{"log", log}});

    KNOCKON_EXPECT(counts.size() == 1);
    KNOCKON_EXPECT(counts[0]["activity"].text() == "Check");
    KNOCKON_EXPECT(counts[0]["events"].number() == 2);
}
