// One stage of a run: its component, edges and reports.
#pragma once

#include <functional>
#include <knockon/values.hpp>
#include <list>
#include <map>
#include <optional>
#include <set>

#include "base/diagnostics.hpp"
#include "engine/spool.hpp"
#include "loading/library.hpp"

/// The base of `Stage`, opaque to plugins.
struct KnockonContext {};

namespace knockon::host {

struct Run;
struct Stage;
struct Input;

inline constexpr KnockonWatermark initial_watermark{INT64_MIN, INT64_MIN};

/// The stage or strategy that makes a request, as named in messages.
struct Requester {
    std::string label;
    Location location;
};

/// What `KnockonNeed::origin` points to.
struct NeedOrigin {
    const Stage* stage;
    Requester requester;
};

struct Output {
    Stage* stage;
    const PortInfo* port;
    const KnockonType* type = nullptr;
    std::vector<Input*> readers;
    std::vector<KnockonNeed> downstream_needs;
    bool counted = false;  ///< Its row count is needed even without a reader.

    std::vector<std::uint64_t> rows;  ///< Emitted row count per table.
    std::unique_ptr<Spool> spool;     ///< Shared by the readers that replay this output.
};

struct Input {
    std::string name;
    Output* source;
    const PortInfo* port;
    Stage* stage = nullptr;
    std::vector<KnockonNeed> needs;

    /// Whether it is spooled until the priority inputs end. Determined at its first batch.
    std::optional<bool> deferred;
    KnockonWatermark watermark = initial_watermark;

    std::size_t get_index() const;
    bool has_ended() const;
    bool has_priority() const { return port->has_flag(KNOCKON_PORT_FIRST); }
};

enum class Phase { creating, planning, running };

struct Stage final : KnockonContext {
    Stage(Run& owner, std::string stage_name, const ComponentInfo& type, Location source_location);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage() { destroy_instances(); }

    /// Sorts the inputs by port, and registers them as readers of their sources.
    void connect_inputs();

    /// Creates the stage's component or one of its strategies. Adds a failure to `diagnostics`.
    void* create_instance(const ComponentInfo& component_info, const KnockonValue* options,
                          Diagnostics& diagnostics);

    /// Destroys the component and its strategies.
    void destroy_instances();

    /// Calls `method` if the component defines it. Throws if the run has failed or is cancelled.
    template <class Method, class... Arguments>
    void call(Method KnockonStageMethods::* method, Arguments... arguments) {
        const Method function = component->methods.*method;
        if (function == nullptr) return;
        throw_if_cancelled();
        call_guarded([&] { return function(instance_handle, arguments...); });
    }

    /// Makes a source emit some rows. Returns false at the end of its input.
    bool pull();

    /// Records the run's failure. `option` names the invalid option, or is null.
    void record_failure(const char* option, std::string_view message);

    /// Returns a null-terminated copy that lives as long as the stage.
    const std::string& store_text(std::string text) { return texts_.emplace_back(std::move(text)); }

    bool is_source() const { return inputs.empty() && component->methods.pull != nullptr; }
    bool is_live_source() const { return is_source() && unbounded; }
    bool is_observing(const Input& input) const {
        return observing_passes > 0 && input.port == component->inputs.data();
    }

    /// Returns the notes, then "LABEL: VALUE" for each positive counter in order of id.
    std::vector<std::string> format_summary_lines() const;

    Run& run;
    std::string name;
    const ComponentInfo* component;
    Location location;
    void* instance_handle = nullptr;
    KnockonStageInfo info{};
    std::vector<Input> inputs;
    std::vector<Output> outputs;

    // Derived from the options.
    std::list<std::vector<KnockonValue>> option_values;
    std::map<std::string, Location> option_locations;
    MessageRedactor redact_message = nullptr;
    std::vector<std::string> files_read;
    std::vector<std::pair<std::string, Location>> files_written;

    // Declared by the component.
    Requester requester;
    std::list<NeedOrigin> origins;
    std::set<std::string> provided_columns;
    std::map<std::string, std::string> counter_labels;  ///< By counter id.
    std::uint32_t observing_passes = 0;
    std::optional<std::string> bounded_input_advice;
    bool unbounded = false;  ///< Is an unbounded source, or downstream of one.

    // Execution state.
    Phase phase = Phase::creating;
    bool finished = false;
    KnockonWatermark watermark = initial_watermark;
    std::set<std::string> columns_seen;  ///< Only for a source.
    std::chrono::steady_clock::duration elapsed_time{};
    std::vector<std::string> notes;
    std::vector<std::string> results;
    std::map<std::string, std::int64_t> counters;  ///< By counter id.
    std::vector<std::pair<std::string, double>> metrics;
    std::string saved_state;
    std::string borrowed_note;

private:
    void throw_if_cancelled() const;
    void call_guarded(const std::function<KnockonStatus()>& method);

    std::string crash_message_;
    std::vector<KnockonInput> input_info_;
    std::vector<std::pair<const ComponentInfo*, void*>> instances_;
    std::list<std::string> texts_;
};

}  // namespace knockon::host
