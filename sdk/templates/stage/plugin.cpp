// knockon/stage.hpp lists the methods of a stage.
#include <knockon/log.hpp>
#include <knockon/stage.hpp>
#include <map>

namespace {

/// Counts the events of each activity.
class ActivityCounts final {
public:
    struct Options {
        std::int64_t min_events = 1;

        void declare(knockon::OptionList& list) {
            list.add("min_events", min_events, "Minimum event count per activity").at_least(1);
        }
    };

    static void ports(knockon::Ports& ports) {
        ports.input("log", knockon::types::log(), "The events to count");
        ports.output("counts", knockon::types::table(), "A row for each activity");
    }

    ActivityCounts(const Options& options, knockon::Context context)
        : options_{options}, context_{context} {}

    void process(const knockon::Batch& batch) {
        const knockon::Traces log{batch};
        for (const knockon::Symbol activity : log.activities) {
            ++counts_[std::string{activity.text()}];
        }
    }

    void finish() {
        knockon::BatchBuilder out{knockon::types::table()};
        for (const auto& [activity, events] : counts_) {
            if (events < options_.min_events) continue;
            out.root().add_row().set("activity", activity).set("events", events);
        }
        context_.emit(out);
    }

    /// Lists the members that a checkpoint saves.
    void state(knockon::Archive& archive) { archive(counts_); }

private:
    Options options_;
    knockon::Context context_;
    std::map<std::string, std::int64_t> counts_;
};

}  // namespace

KNOCKON_PLUGIN("@NAME@", knockon::stage<ActivityCounts>("@NAME@", "Counts each activity's events"))
