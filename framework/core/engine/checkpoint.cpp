#include "engine/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <knockon/archive.hpp>
#include <ranges>
#include <sstream>

#include "pipeline/pipeline_file.hpp"

namespace knockon::host {
namespace {

constexpr std::string_view checkpoint_magic = "knockon checkpoint\n";

/// Increment when this layout or the state of a built-in stage changes.
constexpr std::uint32_t checkpoint_version = 1;

void check_resumable(const Run& run, const std::string& path) {
    const Location flag{"--checkpoint"};
    if (std::ranges::none_of(run.stages, &Stage::is_live_source)) {
        throw UsageError{flag,
                         "no stage of this pipeline reads a stream, so there is nothing to resume; "
                         "leave the flag out, or run the pipeline \"live\""};
    }
    Diagnostics diagnostics;
    for (const Stage& stage : run.stages) {
        if (stage.unbounded && stage.component->methods.save == nullptr) {
            diagnostics.add(
                stage.location,
                fmt::format("stage \"{}\" cannot be resumed, because {} does not save its "
                            "state; remove the stage, or leave out --checkpoint",
                            stage.name, stage.component->get_name()));
        }
        for (const auto& [output_path, location] : stage.files_written) {
            if (std::filesystem::weakly_canonical(std::filesystem::absolute(output_path)) ==
                std::filesystem::weakly_canonical(std::filesystem::absolute(path))) {
                diagnostics.add(flag, fmt::format("stage \"{}\" writes {}; choose another file",
                                                  stage.name, path));
            }
        }
    }
    diagnostics.throw_if_any();
}

/// Returns each stage's TOML table. A live source's options are omitted, since it validates its own
/// input on restore.
std::map<std::string, std::string> collect_definitions(const Run& run) {
    PipelineFile pipeline = parse_pipeline(run.pipeline_text, run.pipeline_file);
    std::map<std::string, std::string> definitions;
    for (const Stage& stage : run.stages) {
        definitions[stage.name] = stage.is_live_source()
                                      ? std::string{stage.component->get_name()}
                                      : to_toml(pipeline.find_stage(stage.name)->table);
    }
    return definitions;
}

/// The pipeline `live` of 0.2.0 has case_timeout = "90d". Its state is valid for "never" too.
void migrate_definitions(std::map<std::string, std::string>& saved,
                         const std::map<std::string, std::string>& current) {
    constexpr std::string_view old_timeout = "90d";
    const auto stage = saved.find("segments");
    if (stage == saved.end() || !current.contains(stage->first)) return;
    std::string migrated = stage->second;
    const std::size_t position = migrated.find(old_timeout);
    if (position == std::string::npos) return;
    migrated.replace(position, old_timeout.size(), "never");
    if (migrated == current.at(stage->first)) stage->second = migrated;
}

std::string save_stage_state(Stage& stage) {
    if (!stage.finished) stage.call(&KnockonStageMethods::save);
    return std::exchange(stage.saved_state, {});
}

}  // namespace

struct Checkpoint::SavedStage {
    bool finished = false;
    std::string component_state;
    std::vector<std::string> notes;  ///< Only of a finished stage; others regenerate theirs.
    std::map<std::string, std::int64_t> counters;
    std::vector<std::vector<std::uint64_t>> rows;

    static SavedStage capture(Stage& stage) {
        SavedStage saved{stage.finished, save_stage_state(stage)};
        const std::lock_guard lock{stage.run.report_mutex};
        if (stage.finished) saved.notes = stage.notes;
        saved.counters = stage.counters;
        for (const Output& output : stage.outputs) saved.rows.push_back(output.rows);
        return saved;
    }

    void restore(Stage& stage) const {
        stage.finished = finished;
        if (finished) stage.notes = notes;
        stage.counters = counters;
        for (const auto& [index, row_counts] : std::views::enumerate(rows)) {
            stage.outputs.at(index).rows = row_counts;
        }
        if (!finished) stage.call(&KnockonStageMethods::restore, detail::to_abi(component_state));
    }

    void state(Archive& archive) { archive(finished, component_state, notes, counters, rows); }
};

struct Checkpoint::Contents {
    std::map<std::string, std::string> definitions;
    std::map<std::string, SavedStage> stages;
    FilePositions files;

    void state(Archive& archive) { archive(definitions, stages, files); }
};

Checkpoint::Checkpoint(Run& run, std::string path, Duration interval)
    : run_{run}, path_{std::move(path)}, interval_{interval} {
    check_resumable(run, path_);
    definitions_ = collect_definitions(run);
}

void Checkpoint::restore() {
    if (!std::filesystem::exists(path_)) return;
    Contents saved = read_contents();
    migrate_definitions(saved.definitions, definitions_);
    check_same_pipeline(saved);
    const std::filesystem::path& directory = run_.settings.output_directory;
    for (const auto& [name, position] : saved.files) {
        if (contains_position(directory / name, position)) continue;
        throw_unusable(
            fmt::format("belongs to results that {} no longer holds", (directory / name).string()));
    }
    run_.files.restore_positions(saved.files, directory);
    for (Stage& stage : run_.stages) saved.stages.at(stage.name).restore(stage);
    run_.observer.on_message(MessageLevel::info, "resuming from " + path_);
}

void Checkpoint::check_sources() {
    for (Stage& stage : run_.stages) {
        if (stage.is_live_source()) save_stage_state(stage);
    }
}

void Checkpoint::save() {
    Contents contents{definitions_};
    for (Stage& stage : run_.stages) contents.stages[stage.name] = SavedStage::capture(stage);
    run_.files.commit_finished(
        [](const KnockonContext* writer) { return static_cast<const Stage*>(writer)->finished; });
    contents.files = run_.files.sync_appended_files(run_.settings.output_directory);

    Archive archive;
    archive(contents);
    if (archive.saved() != last_payload_) write_payload(archive.saved());
    last_payload_ = archive.saved();
    next_save_time_ = std::chrono::steady_clock::now() + interval_;
}

void Checkpoint::save_if_due() {
    if (std::chrono::steady_clock::now() >= next_save_time_) save();
}

Checkpoint::Contents Checkpoint::read_contents() const {
    std::ifstream file{path_, std::ios::binary};
    if (!file) throw std::system_error{errno, std::generic_category(), "cannot read " + path_};
    std::string header(checkpoint_magic.size() + sizeof(std::uint32_t) + sizeof(std::uint64_t),
                       '\0');
    if (!file.read(header.data(), static_cast<std::streamsize>(header.size())) ||
        !header.starts_with(checkpoint_magic)) {
        throw_unusable("is damaged, or is no checkpoint");
    }
    std::uint32_t version = 0;
    std::uint64_t stored_checksum = 0;
    Archive{std::string_view{header}.substr(checkpoint_magic.size())}(version, stored_checksum);
    if (version != checkpoint_version) {
        throw_unusable(fmt::format("is in format {}, and this knockon reads format {}", version,
                                   checkpoint_version));
    }
    std::ostringstream payload;
    payload << file.rdbuf();
    if (compute_checksum(payload.view()) != stored_checksum)
        throw_unusable("is damaged: its checksum is wrong");
    Contents contents;
    Archive{payload.view()}(contents);
    return contents;
}

void Checkpoint::write_payload(std::string_view payload) const {
    std::uint32_t version = checkpoint_version;
    std::uint64_t stored_checksum = compute_checksum(payload);
    Archive header;
    header(version, stored_checksum);

    const std::filesystem::path target = weakly_canonical(std::filesystem::absolute(path_));
    run_.files.create_directory(target.parent_path());
    const std::string temporary_path = target.string() + ".knockon-draft";
    // Mode 0600: the checkpoint contains events, and the log may be private.
    const FileDescriptor file{
        open(temporary_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600),
        path_};
    file.write(std::string{checkpoint_magic} + header.saved());
    file.write(payload);
    file.check_result(fdatasync(file.get_fd()));
    file.check_result(std::rename(temporary_path.c_str(), target.c_str()));
    // A source may now commit its offsets to a server, so the rename must be durable too.
    const FileDescriptor directory{open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC), path_};
    directory.check_result(fsync(directory.get_fd()));
}

void Checkpoint::check_same_pipeline(const Contents& saved) const {
    const auto [current, stored] = std::ranges::mismatch(definitions_, saved.definitions);
    if (current == definitions_.end() && stored == saved.definitions.end()) return;
    const bool is_current = stored == saved.definitions.end() ||
                            (current != definitions_.end() && current->first <= stored->first);
    throw_unusable(fmt::format("is from another pipeline: stage \"{}\" differs",
                               is_current ? current->first : stored->first));
}

void Checkpoint::throw_unusable(std::string_view reason) const {
    throw std::runtime_error{
        fmt::format("the checkpoint {} {}; it is left as it is. To start afresh, name another with "
                    "--checkpoint",
                    path_, reason)};
}

}  // namespace knockon::host
