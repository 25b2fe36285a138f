#include <knockon/testing.hpp>

int main() {
    const char* outliers = R"(
    {"case": "1", "from": "A", "to": "B", "start": "2024-03-04", "end": "2024-03-06", "score": 6}
    {"case": "1", "from": "B", "to": "C", "start": "2024-03-06", "end": "2024-03-08", "score": 6}
    )";

    const auto cascades = knockon::testing::run_rule("@NAME@", "within = '2d'", outliers);
    KNOCKON_EXPECT(cascades.size() == 1);
    KNOCKON_EXPECT(cascades[0]["nodes"][1]["to"].text() == "C");

    KNOCKON_EXPECT(knockon::testing::run_rule("@NAME@", "within = '1d'", outliers).size() == 0);
}
