// A stage that defines a data type. The built-in sinks can write any type:
//
//     {"case": "7", "repeats": [{"activity": "Check", "times": 2}]}
#include <knockon/log.hpp>
#include <knockon/stage.hpp>
#include <map>

namespace {

const knockon::DataType& get_rework_type() {
    using knockon::Type;
    static const knockon::DataType type{
        "rework",
        1,
        "Cases with the activities that they repeat",
        {{"cases", {{"case", Type::text}}},
         {"repeats", {{"activity", Type::text}, {"times", Type::integer}}, "cases"}}};
    return type;
}

class ReworkFinder final {
public:
    static void ports(knockon::Ports& ports) {
        ports.input("log", knockon::types::log(), "The cases to search");
        ports.output("rework", get_rework_type(), "Those that repeat an activity");
    }

    explicit ReworkFinder(knockon::Context context) : context_{context} {}

    void process(const knockon::Batch& batch) {
        const knockon::Traces log{batch};
        for (const std::uint32_t trace : log.rows()) {
            std::map<std::string_view, int> counts;
            for (const std::uint32_t event : log.events_of(trace)) {
                ++counts[log.activities[event].text()];
            }
            std::erase_if(counts, [](const auto& count) { return count.second == 1; });
            if (counts.empty()) continue;

            out_.root().add_row().set("case", log.cases[trace]);
            for (const auto& [activity, times] : counts) {
                out_.table("repeats").add_row().set("activity", activity).set("times", times);
            }
        }
        context_.emit(out_);
    }

    /// The stage is stateless.
    void state(knockon::Archive& /*archive*/) {}

private:
    knockon::Context context_;
    knockon::BatchBuilder out_{get_rework_type()};
};

}  // namespace

KNOCKON_PLUGIN("rework", knockon::stage<ReworkFinder>("rework_finder", "Finds repeated activities"))
