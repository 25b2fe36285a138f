#include "delayed_waits.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include "attribution/interval_index.hpp"
#include "schemas/disruptions.hpp"

namespace knockon::disruptions {
namespace {

struct DelayedWait {
    const Disruption* disruption = nullptr;
    const Effect* effect = nullptr;
    double duration = 0;

    double get_excess() const { return duration - effect->usual_duration; }
};

/// Calls `visit(wait, instance, label)` for each wait that ends within an effect, and is longer
/// than usual.
void visit_delayed_waits(const ProcessModel& model, std::span<const Disruption> disruptions,
                         InstanceStore& store, auto visit) {
    std::vector<IntervalIndex<DelayedWait>> causes(model.queues.size());
    for (const Disruption& disruption : disruptions) {
        for (const Effect& effect : disruption.effects) {
            if (effect.excess.value > 0)
                causes[effect.activity].add(effect.times, {&disruption, &effect});
        }
    }
    for (auto& intervals : causes) intervals.sort();

    store.visit_instances([&](const InstanceRecord& instance, const InstanceLabel& label) {
        if (!instance.has_predecessor()) return;
        const double end = std::min(instance.end, model.timeline.range.end);
        DelayedWait wait;
        causes[instance.activity].visit_overlaps({end, end}, [&](const DelayedWait& candidate) {
            const bool is_subject =
                !candidate.disruption->is_lasting() ||
                (wait.effect == nullptr && instance.enabled >= candidate.effect->times.begin &&
                 candidate.disruption->applies_to(instance.predecessor));
            if (is_subject) wait = candidate;
        });
        wait.duration = end - instance.enabled;
        if (wait.effect != nullptr && wait.get_excess() > 0) visit(wait, instance, label);
    });
}

}  // namespace

void emit_delayed_waits(const ProcessModel& model, std::span<const Disruption> disruptions,
                        InstanceStore& store, Context context, std::size_t output) {
    if (disruptions.empty()) return;
    // Some waits would have been long anyway, so the waits of an effect share its cost.
    boost::unordered_flat_map<const Effect*, double> totals;
    visit_delayed_waits(model, disruptions, store, [&](const DelayedWait& wait, const auto&...) {
        totals[wait.effect] += wait.get_excess();
    });

    const SymbolIndex& activities = store.get_activities();
    BatchBuilder out{schemas::get_delayed_waits_type()};
    const auto write_wait = [&](const DelayedWait& wait, const InstanceRecord& instance,
                                const InstanceLabel& label) {
        const auto row = out.root().add_row();
        row.set("id", wait.disruption->id)
            .set("condition", wait.disruption->is_condition())
            .set("case", label.case_id);
        row.set("from", activities.get_symbol(instance.predecessor))
            .set("to", activities.get_symbol(instance.activity));
        row.set("start", label.enabled).set("end", label.end).set("duration", wait.duration);
        const double share = std::min(1.0, wait.effect->excess.value / totals[wait.effect]);
        row.set("excess", share * wait.get_excess());
        context.emit_if_full(out, output);
    };
    visit_delayed_waits(model, disruptions, store, write_wait);
    context.emit(out, output);
}

}  // namespace knockon::disruptions
