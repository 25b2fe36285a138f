// Buffers the report's inputs until the page is rendered.
#pragma once

#include <knockon/segments.hpp>

#include "event_log/lifecycle.hpp"
#include "storage/row_buffer.hpp"

namespace knockon::visualization {

/// The input ports, in declaration order.
enum class InputRole : std::uint8_t {
    log,
    segments,
    outliers,
    cascades,
    standalone,
    patterns,
    findings,
    calendar,
    table,
    diagram,
    comparison,
};

struct LogSummary {
    std::int64_t case_count = 0;
    std::int64_t event_count = 0;
    bool has_untimed_events = false;

    void state(Archive& archive) { archive(case_count, event_count, has_untimed_events); }
};

/// Retains all rows in spools; in a live run, only the latest rows of each input.
class ReportInputs final {
public:
    struct Source {
        std::string_view name;
        InputRole role;
        storage::RowBuffer rows;
    };

    static void declare_ports(Ports& ports);

    explicit ReportInputs(Context context);

    void add(const Batch& batch);
    void set_event_time(Time now) { now_ = now; }

    Context get_context() const { return context_; }
    std::span<Source> get_sources() { return sources_; }

    /// The latest watermark; set only in a live run.
    std::optional<Time> get_event_time() const { return now_; }
    std::optional<LogSummary> get_log_summary() const { return log_; }

    /// With a log input and no segments input, segments are derived from consecutive events.
    bool has_role(InputRole role) const;
    std::int64_t get_row_count(InputRole role) const;
    void for_each(InputRole role, const std::function<void(const Batch&)>& visit);

    void state(Archive& archive);

private:
    InputRole resolve_role(const Input& input) const;
    void add_log(const Batch& batch, Source& source);
    void add_segments(const Batch& batch, Source& source);

    Context context_;
    std::vector<Source> sources_;
    /// In a bounded run, stores the segments in place of their source's `rows`.
    std::optional<Spool> segment_spool_;
    std::int64_t spooled_segment_count_ = 0;
    std::optional<LogSummary> log_;
    std::optional<Time> now_;
    event_log::LifecycleClassifier lifecycles_;
};

}  // namespace knockon::visualization
