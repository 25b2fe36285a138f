#include <array>
#include <knockon/stage.hpp>
#include <ranges>
#include <utility>
#include <variant>

#include "queueing/queueing_source.hpp"
#include "schemas/planted_disruptions.hpp"
#include "simulate_options.hpp"
#include "simulator.hpp"

namespace knockon::simulator {
namespace {

std::vector<Symbol> intern_symbols(const std::vector<std::string>& names) {
    return {names.begin(), names.end()};
}

class ScriptedSource final {
public:
    ScriptedSource(const Scenario& options, Context context)
        : context_{context},
          case_count_{options.cases},
          has_noise_{options.noise.is_enabled()},
          simulator_{options} {}

    void start() {
        activities_ = intern_symbols(simulator_.get_activities());
        resources_ = intern_symbols(simulator_.get_resources());
        noise_labels_ = {Symbol{}, Symbol{"redundant"}, Symbol{"swapped"}, Symbol{"beside_gap"}};
        context_.offer_columns(std::array<std::string, 3>{"time", "resource", "noise"});
        emit_truth();
    }

    bool pull() {
        lengths_.clear();
        events_.clear();
        while (emitted_case_count_ < case_count_ && events_.size() < context_.batch_rows()) {
            const Trace& trace = simulator_.generate_case();
            out_.root().add_row().set("case", std::to_string(++emitted_case_count_));
            lengths_.push_back(static_cast<std::uint32_t>(trace.size()));
            events_.insert(events_.end(), trace.begin(), trace.end());
        }
        if (!events_.empty()) emit_events();
        context_.progress(emitted_case_count_, case_count_);
        return emitted_case_count_ < case_count_;
    }

private:
    void emit_events() {
        TableBuilder& table = out_.table("events");
        table.add_rows_for_each(lengths_);
        fill_column<Symbol>(
            table.column("activity", Type::symbol),
            [this](const SimulatedEvent& event) { return activities_[event.activity]; });
        fill_column<Time>(table.column("time", Type::time), [this](const SimulatedEvent& event) {
            return simulator_.to_calendar_time(event.time);
        });
        const Wanted requested = context_.wanted();
        if (requested.column("resource")) {
            fill_column<Symbol>(
                table.attribute("resource", Type::symbol),
                [this](const SimulatedEvent& event) { return resources_[event.resource]; });
        }
        if (requested.column("noise") && (has_noise_ || !requested.all())) {
            fill_column<Symbol>(table.attribute("noise", Type::symbol),
                                [this](const SimulatedEvent& event) {
                                    return noise_labels_[std::to_underlying(event.noise_kind)];
                                });
        }
        context_.emit(out_);
    }

    template <class T, class Value>
    void fill_column(ColumnBuilder& column, Value value) const {
        std::ranges::transform(events_, column.write<T>(0, events_.size()).begin(), value);
    }

    void emit_truth() const {
        constexpr std::array routes{"downstream", "upstream", "resource"};
        BatchBuilder truth{types::patterns()};
        for (const PlantedCascade& cascade : simulator_.get_planted_cascades()) {
            const auto row = truth.root().add_row();
            row.set("id", row.index() + 1)
                .set("cascades", cascade.segments.front().window_starts.size())
                .set("route", routes[std::to_underlying(cascade.route)]);
            for (const auto& [index, segment] : std::views::enumerate(cascade.segments)) {
                const DirectlyFollowsEdge& edge = segment.edge;
                const auto node = truth.table("nodes").add_row();
                node.set("from", activities_[edge.from]).set("to", activities_[edge.to]);
                if (index == 0) continue;
                truth.table("edges").add_row().set("source", index - 1).set("target", index);
            }
        }
        if (truth.size() > 0) context_.emit(truth, 1);
    }

    Context context_;
    std::int64_t case_count_;
    bool has_noise_;
    Simulator simulator_;
    std::vector<Symbol> activities_;
    std::vector<Symbol> resources_;
    std::vector<Symbol> noise_labels_;

    std::int64_t emitted_case_count_ = 0;
    std::vector<std::uint32_t> lengths_;
    Trace events_;
    BatchBuilder out_{types::log()};
};

class Simulate final {
public:
    using Options = SimulateOptions;

    static void ports(Ports& ports) {
        ports.output("log", types::log(), "The simulated cases");
        ports.output("truth", types::patterns(), "The planted cascades of the scripted model");
        ports.output("disruptions", schemas::get_planted_disruptions_type(),
                     "The disruptions of the queueing model, with their true cost");
    }

    Simulate(const Options& options, Context context) : source_{make_source(options, context)} {}

    void start() {
        std::visit([](auto& source) { source.start(); }, source_);
    }

    bool pull() {
        return std::visit([](auto& source) { return source.pull(); }, source_);
    }

private:
    using Source = std::variant<ScriptedSource, queueing::QueueingSource>;

    static Source make_source(const Options& options, Context context) {
        if (options.model == Model::scripted) {
            return Source{std::in_place_type<ScriptedSource>, options.make_scenario(), context};
        }
        return Source{std::in_place_type<queueing::QueueingSource>,
                      options.make_queueing_settings(),
                      queueing::WorkingClock{options.scenario.office_hours}, context};
    }

    Source source_;
};

}  // namespace

Component make_simulate() {
    return stage<Simulate>("simulate",
                           "Generates a seeded log with planted cascades or disruptions");
}

}  // namespace knockon::simulator
