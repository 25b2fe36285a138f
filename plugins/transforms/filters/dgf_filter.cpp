#include <knockon/stage.hpp>

#include "io/file_reader.hpp"
#include "saved_model.hpp"
#include "stream_filtering.hpp"
#include "trace_filtering.hpp"

namespace knockon::filters {
namespace {

constexpr std::size_t max_model_megabytes = 500;

constexpr const char* saved_model_hint =
    "set `model` to the JSON of an earlier run's output \"dependencies\"";

class DgfFilter final {
public:
    struct Options {
        DependencySettings dependency_settings;
        PenaltySettings penalties;
        std::optional<std::string> model;
        StreamFiltering::CaseEndOptions ends;

        void declare(OptionList& list) {
            list.add("alpha", dependency_settings.alpha,
                     "Weight of the local dependency against the global")
                .between(0, 1);
            list.add("zeta", dependency_settings.zeta,
                     "Share of all directly-follows pairs that counts as rare")
                .between(0, 1);
            list.add("theta", dependency_settings.theta, {"cumulative", "single"},
                     "Compare zeta with the running sum of the pair counts, or with each count");
            list.add("punish", penalties.punish,
                     "The multiplier of the trace's factor for each removed or missing event")
                .between(0, 1);
            list.add("abandon", penalties.abandon,
                     "A trace whose factor falls below this is dropped")
                .between(0, 1);
            list.add("parallel_blocks", penalties.parallel_blocks,
                     "Punish events missing from a parallel block");
            list.add("parallel_tolerance", dependency_settings.parallel_tolerance,
                     "The largest dependency degree between two parallel activities")
                .between(0, 1);
            list.add("parallel_support", dependency_settings.parallel_support,
                     "The minimum share of a parallel block's runs that contain all its activities")
                .between(0, 1);
            list.add("drop_noisy_end", penalties.drop_noisy_end,
                     "Drop a trace whose last event is noise");
            list.add("model", model,
                     "An earlier run's output \"dependencies\" as JSON, to filter in one pass. It "
                     "fixes the matrix and the parallel blocks")
                .input_file();
            list.add("case_timeout", ends.timeout,
                     "On single events: close a case after this duration without an event")
                .above(0);
            list.add("end_activities", ends.activities,
                     "On single events: close a case after one of these activities");
        }
    };

    static void ports(Ports& ports) {
        ports.input("log", types::log(), "A log or, with `model`, single events")
            .or_type(types::events());
        ports.output("log", any_type, "The retained events");
        declare_removed_output(ports);
        ports.output("dependencies", types::table(),
                     "The mixed dependency matrix, a row for each pair that occurs");
    }

    DgfFilter(const Options& options, Context context)
        : options_{options},
          context_{context},
          dgf_{options.dependency_settings, options.penalties},
          traces_{context, dgf_, make_report_format()},
          stream_{context, dgf_, traces_.get_activities(), options.ends, make_report_format()} {
        if (!options.model) {
            context.observe_first(2);
            context.need_whole_input(saved_model_hint);
        }
        if (has_event_input()) check_stream_options();
    }

    void plan() const { traces_.plan(); }

    void start() {
        if (!options_.model) return;
        const std::string json = io::read_small_file(*options_.model, max_model_megabytes);
        const std::size_t hash = std::hash<std::string>{}(json);
        if (model_hash_.value_or(hash) != hash) {
            throw std::runtime_error{*options_.model +
                                     " has changed since the checkpoint; restore the earlier "
                                     "model, or start with a new checkpoint file"};
        }
        model_hash_ = hash;
        dgf_.set_dependencies(parse_dependencies(json, *options_.model, traces_.get_activities()));
    }

    void observe(const Batch& batch) {
        if (dgf_.needs_traces()) traces_.observe(batch);
    }

    void observed() { dgf_.fit(); }

    void process(const Batch& batch) {
        if (batch.is(types::log())) return traces_.process(batch);
        stream_.process(batch);
    }

    void finish() {
        if (has_event_input()) {
            stream_.finish();
        } else {
            traces_.finish();
        }
        if (!context_.connected(dependencies_output)) return;
        emit_dependencies(context_, dependencies_output, dgf_.get_cells(),
                          traces_.get_activities());
    }

    void state(Archive& archive) {
        if (!options_.model) {
            throw OptionError{"model",
                              std::string{"to be part of a checkpoint, "} + saved_model_hint};
        }
        archive(model_hash_, traces_, stream_);
    }

private:
    bool has_event_input() const {
        return std::ranges::any_of(context_.inputs(), [](const Input& input) {
            return input.type != nullptr && input.type->name == types::events().name();
        });
    }

    void check_stream_options() const {
        if (!options_.model) {
            throw OptionError{"model", std::string{"a model cannot be fitted to single events; "} +
                                           saved_model_hint};
        }
        if (options_.penalties.drop_noisy_end) {
            throw OptionError{
                "drop_noisy_end",
                "single events are emitted before their case ends; set this option to false"};
        }
    }

    ReportFormat make_report_format() const {
        const std::string disable_abandon_flag = context_.flag("abandon", "0");
        return {"dependency",
                context_.flag("parallel_blocks", "false") + " or " + disable_abandon_flag, true};
    }

    const Options& options_;
    Context context_;
    Dgf dgf_;
    TraceFiltering traces_;
    StreamFiltering stream_;
    std::optional<std::size_t> model_hash_;
};

}  // namespace

Component make_dgf_filter() {
    return stage<DgfFilter>("dgf_filter",
                            "Removes noisy events and traces by Double Granularity Filtering");
}

}  // namespace knockon::filters
