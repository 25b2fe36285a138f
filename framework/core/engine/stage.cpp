#include "engine/stage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/run.hpp"

namespace knockon::host {

std::size_t Input::get_index() const {
    return this - stage->inputs.data();
}

bool Input::has_ended() const {
    return source->stage->finished;
}

Stage::Stage(Run& owner, std::string stage_name, const ComponentInfo& type,
             Location source_location)
    : run{owner},
      name{std::move(stage_name)},
      component{&type},
      location{std::move(source_location)},
      crash_message_{fmt::format("\nknockon: stage \"{}\" crashed in {} or a strategy of it\n",
                                 name, type.file.string())} {
    for (const PortInfo& port : type.outputs) outputs.push_back({this, &port});
    info = {.size = sizeof(info),
            .name = name.c_str(),
            .threads = run.settings.threads,
            .batch_rows = run.settings.batch_rows,
            .memory_budget = run.settings.get_stage_memory(),
            .pipeline = ""};
}

void Stage::connect_inputs() {
    std::ranges::stable_sort(inputs, {}, &Input::port);
    for (Input& input : inputs) {
        input.stage = this;
        input.source->readers.push_back(&input);
        input_info_.push_back({input.name.c_str(), input.source->type,
                               static_cast<std::uint32_t>(input.port - component->inputs.data()),
                               input.source->stage->unbounded});
    }
    info.inputs = input_info_.data();
    info.input_count = input_info_.size();
}

void* Stage::create_instance(const ComponentInfo& component_info, const KnockonValue* options,
                             Diagnostics& diagnostics) {
    void* instance = nullptr;
    try {
        call_guarded([&] { return component_info.abi.create(this, options, &instance); });
        instances_.emplace_back(&component_info, instance);
    } catch (const std::exception&) {
        Failure failure = run.take_failure();
        diagnostics.add(failure.location.value_or(requester.location), std::move(failure.message));
    }
    return instance;
}

bool Stage::pull() {
    std::uint32_t has_more = 0;
    call(&KnockonStageMethods::pull, &has_more);
    return has_more != 0;
}

void Stage::destroy_instances() {
    const CrashMessageScope scope{run.observer, crash_message_};
    for (; !instances_.empty(); instances_.pop_back()) {
        const auto [component_info, instance] = instances_.back();
        if (component_info->abi.destroy != nullptr) component_info->abi.destroy(instance);
    }
    instance_handle = nullptr;
}

void Stage::throw_if_cancelled() const {
    run.throw_if_cancelled();
}

void Stage::call_guarded(const std::function<KnockonStatus()>& method) {
    const CrashMessageScope scope{run.observer, crash_message_};
    const auto start_time = std::chrono::steady_clock::now();
    try {
        // Has no effect if the stage has already recorded a failure.
        if (method() != KNOCKON_OK)
            record_failure(nullptr, "it returned KNOCKON_FAILED without calling fail()");
    } catch (...) {
        record_failure(nullptr,
                       component->file.string() + " threw an exception across the ABI boundary");
    }
    elapsed_time += std::chrono::steady_clock::now() - start_time;
    run.throw_if_failed();
}

void Stage::record_failure(const char* option, std::string_view message) {
    if (option == nullptr)
        return run.record_failure({fmt::format("{}: {}", requester.label, message)});
    const auto entry = option_locations.find(option);
    run.record_failure({fmt::format("option \"{}\" of {}: {}", option, requester.label, message),
                        entry != option_locations.end() ? entry->second : requester.location});
}

std::vector<std::string> Stage::format_summary_lines() const {
    std::vector<std::string> lines = notes;
    for (const auto& [id, amount] : counters) {
        if (amount <= 0) continue;
        const auto entry = counter_labels.find(id);
        const std::string& label = entry != counter_labels.end() ? entry->second : id;
        lines.push_back(fmt::format("{}: {}", label, fmt::group_digits(amount)));
    }
    return lines;
}

}  // namespace knockon::host
