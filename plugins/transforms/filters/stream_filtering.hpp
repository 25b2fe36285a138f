// DGF on a stream of events, whose cases are interleaved and may have no end event.
#pragma once

#include "dgf.hpp"
#include "event_log/open_cases.hpp"
#include "removal_reporter.hpp"
#include "retained_rows.hpp"

namespace knockon::filters {

/// Classifies each event on arrival. Emitted events cannot be retracted, so only the subsequent
/// events of an abandoned case are removed.
class StreamFiltering final {
public:
    /// When a case is closed; a later event with its id starts a new case.
    struct CaseEndOptions {
        Duration timeout = std::chrono::days{90};
        std::vector<std::string> activities;
    };

    /// The references must outlive this.
    StreamFiltering(Context context, const Dgf& dgf, event_log::ActivityIndex& activities,
                    const CaseEndOptions& ends, ReportFormat format);

    void process(const Batch& batch);
    void finish() { removals_.finish(); }
    void state(Archive& archive) { archive(activities_, cases_); }

private:
    struct OpenCase {
        DgfState trace;
        bool follows_gap = false;
        bool is_abandoned = false;

        void state(Archive& archive);
    };

    /// Returns whether `event` is retained, and reports it otherwise.
    bool filter_event(OpenCase& open_case, RemovalReporter::RemovedItem event, bool is_classified);

    Context context_;
    const Dgf& dgf_;
    event_log::ActivityIndex& activities_;
    RemovalReporter removals_;
    event_log::LifecycleClassifier lifecycles_;
    event_log::OpenCases<OpenCase> cases_;
    RetainedRows retained_rows_;
    BatchBuilder output_batch_{types::events()};
};

}  // namespace knockon::filters
