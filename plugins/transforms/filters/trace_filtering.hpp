// The two passes that all the filters share.
#pragma once

#include "removal_reporter.hpp"
#include "retained_rows.hpp"

namespace knockon::filters {

/// Passes the traces of a log to a filter, and applies its decisions.
class TraceFiltering final {
public:
    /// `filter` must outlive this.
    TraceFiltering(Context context, Filter& filter, ReportFormat format)
        : context_{context}, filter_{filter}, removals_{context, std::move(format)} {}

    void plan() const { plan_filter(context_); }
    void observe(const Batch& batch);
    void process(const Batch& batch);
    void finish();

    /// The input's case count is not saved, because only a bounded run prints it.
    void state(Archive& archive) {
        archive(input_.event_count, retained_.case_count, retained_.event_count);
    }

    event_log::ActivityIndex& get_activities() { return flow_.get_activities(); }

private:
    /// Classifies `trace`, reports its removals and fills `is_removed_`. Returns whether the trace
    /// is retained.
    bool filter_trace(const Traces& log, std::size_t trace);
    void retain_events(const Traces& log, std::size_t trace);
    RemovalReporter::RemovedItem make_removed_item(const Traces& log, std::size_t trace,
                                                   const RemovalReason& removal) const;

    Context context_;
    Filter& filter_;
    RemovalReporter removals_;
    event_log::ControlFlow flow_;
    event_log::LifecycleClassifier lifecycles_;
    FilterDecision decision_;
    std::vector<bool> is_removed_;  ///< By event of the current trace; empty if none is removed.
    RetainedRows retained_rows_;
    BatchBuilder output_batch_{types::log()};
    LogSize input_;
    LogSize retained_;
};

void declare_removed_output(Ports& ports);

/// A stage for a filter that is always fitted to the log that it filters.
template <class Method>
class TwoPassStage {
public:
    static void ports(Ports& ports) {
        ports.input("log", types::log(), "The log to fit the filter to, and to filter");
        ports.output("log", types::log(), "The retained cases and events");
        declare_removed_output(ports);
    }

    TwoPassStage(Context context, Method method, ReportFormat format)
        : method_{std::move(method)}, filtering_{context, method_, std::move(format)} {
        context.observe_first();
        context.need_whole_input("use dgf_filter with a saved `model`");
    }

    void plan() const { filtering_.plan(); }
    void observe(const Batch& batch) { filtering_.observe(batch); }
    void observed() { method_.fit(); }
    void process(const Batch& batch) { filtering_.process(batch); }
    void finish() { filtering_.finish(); }

private:
    Method method_;
    TraceFiltering filtering_;
};

}  // namespace knockon::filters
