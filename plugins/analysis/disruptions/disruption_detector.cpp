#include <tbb/task_arena.h>

#include <knockon/stage.hpp>

#include "attribution/candidates.hpp"
#include "attribution/costs.hpp"
#include "attribution/root_causes.hpp"
#include "delayed_waits.hpp"
#include "disruption_rows.hpp"
#include "schemas/disruptions.hpp"
#include "schemas/instances.hpp"
#include "time/working_time.hpp"

namespace knockon::disruptions {
namespace {

class DisruptionDetector final {
public:
    struct Options {
        double significance = 0.02;

        void declare(OptionList& list) {
            list.add("significance", significance,
                     "The probability of a false disruption in a log that has none")
                .above(0)
                .at_most(1);
        }
    };

    static void ports(Ports& ports) {
        ports.input("instances", schemas::get_instances_type(), "The activity instances of a log");
        ports.input("calendar", types::calendar(), "Counts working time only").optional().first();
        ports.output("disruptions", schemas::get_disruptions_type(),
                     "Outages, slowdowns and demand surges");
        ports.output("conditions", schemas::get_disruptions_type(),
                     "Closures, rare batch runs and lasting changes");
        ports.output("waits", schemas::get_delayed_waits_type(),
                     "Each wait that one of those delayed");
    }

    DisruptionDetector(const Options& options, Context context)
        : options_{options}, context_{context} {
        context.need_whole_input("use the alerts of the live pipeline");
    }

    void plan() {}
    void start() { store_.emplace(context_, context_.connected(waits_output)); }

    void process(const Batch& batch) {
        if (batch.is(types::calendar())) return working_time_.add(batch);
        store_->add(batch, working_time_.get_calendar());
    }

    void finish() {
        if (!(store_->get_time_range().get_length() > 0)) return;
        const CaseSource cases = [this](const CaseVisitor& visit) { store_->visit_cases(visit); };
        std::optional<ProcessModel> model;
        std::vector<Disruption> found;
        tbb::task_arena{static_cast<int>(context_.threads())}.execute([&] {
            model.emplace(cases, store_->get_counts(), make_timeline(), options_.significance);
            found = find_root_causes(*model, cases);
        });
        assign_costs(*model, cases, found);
        found.append_range(list_lasting_conditions(*model));
        std::array<std::int64_t, 2> last_ids{};
        for (Disruption& disruption : found)
            disruption.id = ++last_ids[disruption.is_condition() ? 1 : 0];
        emit_disruptions(*model, found);
        if (context_.connected(waits_output))
            emit_delayed_waits(*model, found, *store_, context_, waits_output);
    }

private:
    static constexpr std::size_t disruptions_output = 0;
    static constexpr std::size_t conditions_output = 1;
    static constexpr std::size_t waits_output = 2;

    Timeline make_timeline() const {
        const Calendar& calendar = working_time_.get_calendar();
        const auto to_wall_clock = [&calendar](double reading) {
            return to_seconds(calendar.when(Time{std::chrono::round<Duration>(Seconds{reading})}));
        };
        Timeline timeline{store_->get_time_range(), Seconds{working_time_.get_day_length()}.count(),
                          to_wall_clock};
        if (timeline.range.get_length() > 5 * timeline.day_length) {
            const Time first{
                std::chrono::round<Duration>(Seconds{to_wall_clock(timeline.range.begin)})};
            timeline.range.begin =
                to_seconds(calendar.clock(std::chrono::floor<std::chrono::days>(first)));
        }
        return timeline;
    }

    void emit_disruptions(const ProcessModel& model, std::span<const Disruption> found) const {
        const DisruptionWriter writer{model, *store_, working_time_.get_calendar()};
        for (const std::size_t output : {disruptions_output, conditions_output}) {
            BatchBuilder out{schemas::get_disruptions_type()};
            writer.write_header(out);
            for (const Disruption& disruption : found) {
                if (disruption.is_condition() == (output == conditions_output))
                    writer.write_disruption(disruption, out);
            }
            context_.emit(out, output);
        }
    }

    Options options_;
    Context context_;
    time::WorkingTime working_time_;
    std::optional<InstanceStore> store_;
};

}  // namespace

Component make_disruption_detector() {
    return stage<DisruptionDetector>(
        "disruption_detector", "Finds the root causes of delays, their effects and their cost");
}

}  // namespace knockon::disruptions
