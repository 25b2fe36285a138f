// The file from which a live run resumes. docs/live.md describes its format.
#pragma once

#include "engine/run.hpp"

namespace knockon::host {

class Checkpoint final {
public:
    /// Throws UsageError if the pipeline of `run` cannot be resumed.
    Checkpoint(Run& run, std::string path, Duration interval);

    /// Call before the stages start. Does nothing if the file is absent; throws if it is
    /// incompatible.
    void restore();

    /// Call after the stages start. Throws if a source cannot save its position.
    void check_sources();

    /// Call between pulls.
    void save();
    void save_if_due();

private:
    struct SavedStage;
    struct Contents;

    Contents read_contents() const;
    void write_payload(std::string_view payload) const;
    void check_same_pipeline(const Contents& saved) const;
    [[noreturn]] void throw_unusable(std::string_view reason) const;

    Run& run_;
    std::string path_;
    Duration interval_;
    std::map<std::string, std::string> definitions_;
    std::chrono::steady_clock::time_point next_save_time_;
    std::string last_payload_;
};

}  // namespace knockon::host
