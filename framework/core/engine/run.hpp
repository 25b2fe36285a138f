// The state of one pipeline run. Runs with separate registries may execute concurrently.
#pragma once

#include <mutex>

#include "base/cancellation.hpp"
#include "engine/output_files.hpp"
#include "engine/stage.hpp"

namespace knockon::host {

class Registry;

struct RunSettings {
    std::filesystem::path output_directory = "knockon-out";
    std::size_t threads = 1;
    std::size_t batch_rows = 4096;
    std::size_t memory_limit = std::size_t{1} << 30;

    /// Few stages buffer many rows simultaneously. A quarter of the limit is unassigned.
    std::size_t get_stage_memory() const { return memory_limit / 2; }
    std::size_t get_spool_memory() const { return memory_limit / 4; }
};

struct Failure {
    std::string message;
    /// Set for an error in the pipeline definition.
    std::optional<Location> location;
    bool is_cancellation = false;
};

struct Run final {
    /// The referenced objects must outlive the run.
    Run(Registry& plugin_registry, RunSettings run_settings, Observer& run_observer,
        const CancellationToken& token)
        : registry{plugin_registry},
          observer{run_observer},
          cancellation{token},
          settings{std::move(run_settings)},
          spools{settings.get_spool_memory()},
          files{input_files, run_observer} {}

    /// Retains only the first failure, which causes the later ones. Thread-safe.
    void record_failure(Failure failure);
    void throw_if_failed();
    Failure take_failure();

    /// Fails the run with RunCancelled if `cancellation` is set, unless it `is_streaming`.
    void throw_if_cancelled();

    /// Destroys the stages before the files and spools that they use.
    ~Run() { stages.clear(); }

    Registry& registry;
    Observer& observer;
    const CancellationToken& cancellation;
    RunSettings settings;
    std::filesystem::path pipeline_file;
    std::string pipeline_text;
    SpoolStore spools;
    InputFiles input_files;
    OutputFiles files;
    bool is_streaming = false;  ///< Unbounded sources are being pulled.
    std::mutex report_mutex;    ///< Guards the stages' notes, results, counters and metrics.
    std::list<Stage> stages;    ///< In topological order.

private:
    std::mutex failure_mutex_;
    std::optional<Failure> failure_;
};

}  // namespace knockon::host
