#include <knockon/testing.hpp>

int main() {
    const char* segments = R"(
    {"case": "1", "from": "A", "to": "B", "start": "2024-03-04T09:00", "end": "2024-03-04T10:00"}
    {"case": "2", "from": "A", "to": "B", "start": "2024-03-05T09:00", "end": "2024-03-05T12:00"}
    {"case": "3", "from": "A", "to": "B", "start": "2024-03-06T09:00", "end": "2024-03-06T19:00"}
    )";

    const auto outliers =
        knockon::testing::run_stage("@NAME@", "factor = 4", {{"segments", segments}});

    KNOCKON_EXPECT(outliers.size() == 1);
    KNOCKON_EXPECT(outliers[0]["case"].text() == "3");
    KNOCKON_EXPECT(outliers[0]["score"].number() == 5);
}
