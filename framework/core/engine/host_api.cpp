#include "engine/host_api.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/batch_check.hpp"
#include "engine/delivery.hpp"
#include "engine/needs.hpp"
#include "loading/registry.hpp"
#include "loading/symbols.hpp"

struct KnockonSpool {
    KnockonContext* owner;
    knockon::host::Spool batches;
};

namespace knockon::host {
namespace api {

using detail::from_abi;

Stage& get_stage(KnockonContext* context) {
    return *static_cast<Stage*>(context);
}

/// Calls `function` with the stage, and records an exception as the run's failure.
template <class Function>
KnockonStatus call_guarded(KnockonContext* context, Function&& function) noexcept {
    return detail::guard(context, [&] { function(get_stage(context)); });
}

template <class Function>
void call_with_report_lock(KnockonContext* context, Function&& function) noexcept {
    call_guarded(context, [&](Stage& stage) {
        const std::lock_guard lock{stage.run.report_mutex};
        function(stage);
    });
}

/// The phases in which a host function is valid.
struct PhaseRange {
    Phase first;
    Phase last;
    const char* description;
};

constexpr PhaseRange at_creation{Phase::creating, Phase::creating, "in its constructor"};
constexpr PhaseRange until_planned{Phase::creating, Phase::planning,
                                   "in its constructor or plan()"};
constexpr PhaseRange from_plan_on{Phase::planning, Phase::running, "from plan() on"};
constexpr PhaseRange from_start_on{Phase::running, Phase::running, "from start() on"};

template <class Function>
KnockonStatus call_guarded(KnockonContext* context, const char* action, PhaseRange allowed_phases,
                           Function&& function) noexcept {
    return call_guarded(context, [&](Stage& stage) {
        if (stage.phase >= allowed_phases.first && stage.phase <= allowed_phases.last)
            return function(stage);
        throw std::logic_error{
            fmt::format("a stage can {} only {}", action, allowed_phases.description)};
    });
}

Output& get_output(Stage& stage, std::size_t index) {
    if (index < stage.outputs.size()) return stage.outputs[index];
    throw std::runtime_error{
        fmt::format("{} has no output number {}", stage.component->file.string(), index)};
}

void report_failure(KnockonContext* context, const char* option, KnockonText message) {
    if (context == nullptr) return record_load_failure(from_abi(message));
    get_stage(context).record_failure(option, from_abi(message));
}

void report_message(KnockonContext* context, std::uint32_t message_kind, KnockonText text) {
    call_with_report_lock(context, [&](Stage& stage) {
        const std::string message = stage.redact_message != nullptr
                                        ? stage.redact_message(stage.name, from_abi(text))
                                        : std::string{from_abi(text)};
        const std::string line = fmt::format("{}: {}", stage.name, message);
        if (message_kind == KNOCKON_SAY_NOTE) stage.notes.push_back(message);
        if (message_kind == KNOCKON_SAY_RESULT) stage.results.push_back(message);
        if (message_kind == KNOCKON_SAY_DETAIL) {
            stage.run.observer.on_message(MessageLevel::detail, line);
        }
        if (message_kind == KNOCKON_SAY_WARNING) {
            stage.run.observer.on_message(MessageLevel::warning, "warning: " + line);
        }
    });
}

void add_count(KnockonContext* context, KnockonText id, std::int64_t amount) {
    call_with_report_lock(
        context, [&](Stage& stage) { stage.counters[std::string{from_abi(id)}] += amount; });
}

/// Restricted to the phases that a resumed run repeats, since checkpoints do not store labels.
void set_counter_label(KnockonContext* context, KnockonText id, KnockonText label) {
    call_guarded(context, "set a counter label", until_planned, [&](Stage& stage) {
        stage.counter_labels[std::string{from_abi(id)}] = from_abi(label);
    });
}

void set_metric(KnockonContext* context, KnockonText name, double value) {
    call_with_report_lock(context, [&](Stage& stage) {
        std::erase_if(stage.metrics, [&](const auto& old) { return old.first == from_abi(name); });
        stage.metrics.emplace_back(from_abi(name), value);
    });
}

void report_progress(KnockonContext* context, std::uint64_t done, std::uint64_t total) {
    call_guarded(context,
                 [&](Stage& stage) { stage.run.observer.on_progress(stage.name, done, total); });
}

void collect_upstream_stages(const Stage& stage, std::set<const Stage*>& found) {
    for (const Input& input : stage.inputs) {
        if (found.insert(input.source->stage).second)
            collect_upstream_stages(*input.source->stage, found);
    }
}

std::uint32_t get_upstream_note(KnockonContext* context, std::size_t index, KnockonText* stage_name,
                                KnockonText* text) {
    bool found = false;
    call_with_report_lock(context, [&](Stage& stage) {
        std::set<const Stage*> upstream;
        collect_upstream_stages(stage, upstream);
        for (const Stage& other : stage.run.stages) {
            if (!upstream.contains(&other)) continue;
            for (const std::string& summary_line : other.format_summary_lines()) {
                if (index-- != 0) continue;
                stage.borrowed_note = summary_line;
                *stage_name = detail::to_abi(other.name);
                *text = detail::to_abi(stage.borrowed_note);
                found = true;
                return;
            }
        }
    });
    return found;
}

void add_reporting(KnockonHost& host) {
    host.fail = report_failure;
    host.say = report_message;
    host.count = add_count;
    host.set_counter_label = set_counter_label;
    host.metric = set_metric;
    host.progress = report_progress;
    host.upstream_note = get_upstream_note;
    host.info = [](KnockonContext* context) -> const KnockonStageInfo* {
        return &get_stage(context).info;
    };
}

void add_declarations(KnockonHost& host) {
    host.observe_first = [](KnockonContext* context, std::uint32_t passes) {
        call_guarded(context, "request observation passes", at_creation,
                     [&](Stage& stage) { stage.observing_passes = passes; });
    };
    host.need_whole_input = [](KnockonContext* context, const char* advice) {
        call_guarded(context, [&](Stage& stage) { stage.bounded_input_advice = advice; });
    };
    host.declare_unbounded = [](KnockonContext* context) { get_stage(context).unbounded = true; };
    host.provide_column = [](KnockonContext* context, const char* name) {
        call_guarded(context, [&](Stage& stage) { stage.provided_columns.insert(name); });
    };
    host.set_output_type = [](KnockonContext* context, std::size_t output, const char* name) {
        return call_guarded(context, [&](Stage& stage) {
            Registry& registry = stage.run.registry;
            const KnockonType* type = get_output(stage, output).type = registry.find_type(name);
            if (type != nullptr) return;
            throw std::runtime_error{
                fmt::format("there is no data type \"{}\"{}", name,
                            suggest_name(name, registry.list_type_names(), "there are"))};
        });
    };
}

void add_planning(KnockonHost& host) {
    host.need = [](KnockonContext* context, std::size_t input, const KnockonNeed* need) {
        std::size_t index = 0;
        call_guarded(context, "request a column", until_planned,
                     [&](Stage& stage) { index = add_need(stage, input, *need); });
        return index;
    };
    host.needs = [](KnockonContext* context, std::size_t input, std::size_t* count) {
        std::span<const KnockonNeed> needs;
        call_guarded(context, [&](Stage& stage) { needs = stage.inputs.at(input).needs; });
        *count = needs.size();
        return needs.data();
    };
    host.wanted = [](KnockonContext* context, std::size_t output, std::size_t* count) {
        std::span<const KnockonNeed> needs;
        call_guarded(context, "query its downstream needs", from_plan_on,
                     [&](Stage& stage) { needs = get_output(stage, output).downstream_needs; });
        *count = needs.size();
        return needs.data();
    };
    host.output_type = [](KnockonContext* context, std::size_t output) {
        const KnockonType* type = nullptr;
        call_guarded(context, [&](Stage& stage) { type = get_output(stage, output).type; });
        return type;
    };
    host.connected = [](KnockonContext* context, std::size_t output) -> std::uint32_t {
        bool is_read = false;
        call_guarded(
            context, "query whether an output is connected", from_plan_on, [&](Stage& stage) {
                if (output >= stage.outputs.size()) return;
                is_read = stage.outputs[output].counted || !stage.outputs[output].readers.empty();
            });
        return is_read;
    };
}

void add_flow(KnockonHost& host) {
    host.offer_columns = [](KnockonContext* context, const KnockonText* names, std::size_t count) {
        return call_guarded(context, [&](Stage& stage) {
            for (const KnockonText name : std::span{names, count}) {
                stage.columns_seen.emplace(from_abi(name));
            }
            check_required_columns(stage);
        });
    };
    host.emit = [](KnockonContext* context, std::size_t output, const KnockonBatch* batch) {
        return call_guarded(context, "emit", from_start_on,
                            [&](Stage& stage) { emit_batch(get_output(stage, output), batch); });
    };
    host.emit_watermark = [](KnockonContext* context, KnockonWatermark watermark) {
        return call_guarded(context, "emit", from_start_on,
                            [&](Stage& stage) { emit_watermark(stage, watermark); });
    };
    host.write_state = [](KnockonContext* context, KnockonText bytes) {
        return call_guarded(context, [&](Stage& stage) { stage.saved_state += from_abi(bytes); });
    };
}

void add_files(KnockonHost& host) {
    host.open_file = [](KnockonContext* context, const char* path, std::uint32_t mode) {
        OutputFile* file = nullptr;
        call_guarded(context, "open a file", from_start_on, [&](Stage& stage) {
            file = &stage.run.files.open(path, mode);
            file->writer = context;
        });
        return reinterpret_cast<KnockonFile*>(file);
    };
    host.write_file = [](KnockonFile* handle, KnockonText bytes) {
        const OutputFile& file = *reinterpret_cast<OutputFile*>(handle);
        return call_guarded(file.writer, [&](Stage&) { file.write(from_abi(bytes)); });
    };
    host.close_file = [](KnockonFile* handle) {
        OutputFile& file = *reinterpret_cast<OutputFile*>(handle);
        return call_guarded(file.writer, [&](Stage& stage) { stage.run.files.close(file); });
    };
}

void add_spools(KnockonHost& host) {
    host.create_spool = [](KnockonContext* context) {
        KnockonSpool* spool = nullptr;
        call_guarded(context, [&](Stage& stage) {
            spool = new KnockonSpool{context, Spool{stage.run.spools}};
        });
        return spool;
    };
    host.append_spool = [](KnockonSpool* spool, const KnockonBatch* batch) {
        return call_guarded(spool->owner, [&](Stage&) {
            if (batch->type == nullptr) throw std::runtime_error{"a spooled batch needs its type"};
            check_batch(batch, *batch->type);
            spool->batches.append(Batch{*batch});
        });
    };
    host.read_spool = [](KnockonSpool* spool, std::size_t index, const KnockonBatch** batch) {
        return call_guarded(spool->owner, [&](Stage&) {
            *batch = index < spool->batches.size() ? &spool->batches.read(index).abi() : nullptr;
        });
    };
    host.destroy_spool = [](KnockonSpool* spool) { delete spool; };
}

}  // namespace api

const KnockonHost& get_host_api() {
    static const KnockonHost host = [] {
        KnockonHost table{sizeof(table), KNOCKON_ABI_VERSION, intern, get_symbol_text};
        api::add_reporting(table);
        api::add_declarations(table);
        api::add_planning(table);
        api::add_flow(table);
        api::add_files(table);
        api::add_spools(table);
        return table;
    }();
    [[maybe_unused]] static const KnockonHost* const sdk_host = detail::host = &host;
    return host;
}

}  // namespace knockon::host
