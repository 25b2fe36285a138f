#include "report/report_inputs.hpp"

#include "io/column_selection.hpp"
#include "schemas/comparison.hpp"
#include "schemas/findings.hpp"

namespace knockon::visualization {
namespace {

/// The minimum number of recent rows per input that a live run retains.
std::size_t get_live_window(InputRole role) {
    if (role == InputRole::segments || role == InputRole::calendar) return 10'000;
    return role == InputRole::outliers || role == InputRole::table ? 1000 : 200;
}

bool has_standalone_name(const Input& input) {
    return std::string_view{input.name}.ends_with(".standalone");
}

}  // namespace

void ReportInputs::declare_ports(Ports& ports) {
    ports.input("log", types::log(), "For case and event counts, and the process map").optional();
    ports.input("segments", types::segments(), "For the process map and the spectrum").optional();
    ports.input("outliers", types::outliers(), "Counted on the process map").optional();
    ports.input("cascades", types::cascades(), "For the timeline and the cases").optional();
    ports.input("standalone", types::cascades(), "The builder's output of that name").optional();
    ports.input("patterns", types::patterns(), "Patterns among the cascades").optional();
    ports.input("findings", schemas::get_findings_type(), "For the overview").optional();
    ports.input("calendar", types::calendar(), "Shades the time outside working hours").optional();
    ports.input("tables", types::table(), "Such as a profile, `removed` or `activity`")
        .optional()
        .many();
    ports.input("diagrams", types::diagram(), "Such as a discovered model").optional().many();
    ports.input("comparisons", schemas::get_comparison_type(), "Shown side by side")
        .optional()
        .many();
}

ReportInputs::ReportInputs(Context context) : context_{context} {
    if (context.inputs().empty())
        throw std::runtime_error{"it has no inputs; list the stages to report on in \"inputs\""};
    for (const Input& input : context.inputs()) {
        const InputRole role = resolve_role(input);
        const bool is_log = InputRole(input.port) == InputRole::log;
        const KnockonType& type = is_log ? types::segments() : *input.type;
        const auto window = context.is_live() ? std::optional{get_live_window(role)} : std::nullopt;
        if (is_log) log_.emplace();
        if (role == InputRole::outliers || role == InputRole::cascades ||
            role == InputRole::standalone) {
            context.want_column("resource", Type::symbol, sources_.size());
        }
        sources_.push_back({input.name, role, {context, type, window}});
    }
}

/// The host assigns the two cascade ports in the order of `inputs`, so the input name decides.
InputRole ReportInputs::resolve_role(const Input& input) const {
    const auto role = static_cast<InputRole>(input.port);
    const auto inputs = context_.inputs();
    if (role == InputRole::log) {
        const auto is_segments = [](const Input& other) {
            return InputRole(other.port) == InputRole::segments;
        };
        return std::ranges::any_of(inputs, is_segments) ? InputRole::log : InputRole::segments;
    }
    if (input.type->name != types::cascades().name()) return role;
    if (has_standalone_name(input)) return InputRole::standalone;
    return std::ranges::any_of(inputs, has_standalone_name) ? InputRole::cascades : role;
}

void ReportInputs::add(const Batch& batch) {
    static const io::ColumnSelection resource{std::vector<std::string>{"resource"}};
    Source& source = sources_[batch.input()];
    if (batch.is(types::log())) return add_log(batch, source);
    if (source.role == InputRole::segments) return add_segments(batch, source);
    if (source.role == InputRole::table) return source.rows.add(batch);
    source.rows.add(io::ProjectedBatch{batch, resource}.get_view());
}

void ReportInputs::add_segments(const Batch& batch, Source& source) {
    static const io::ColumnSelection no_attributes{std::vector<std::string>{}};
    const io::ProjectedBatch segments{batch, no_attributes};
    if (context_.is_live()) return source.rows.add(segments.get_view());
    if (!segment_spool_) segment_spool_ = context_.create_spool();
    segment_spool_->append(segments.get_view());
    spooled_segment_count_ += std::ssize(batch);
}

void ReportInputs::add_log(const Batch& batch, Source& source) {
    const Traces log{batch};
    log_->case_count += std::ssize(log.cases);
    log_->event_count += std::ssize(log.activities);
    if (source.role != InputRole::segments) return;

    BatchBuilder segments{types::segments()};
    std::vector<std::uint32_t> events;
    for (const std::uint32_t trace : log.rows()) {
        events.clear();
        lifecycles_.select_completions(log, trace, events);
        for (const auto [from, to] : events | std::views::pairwise) {
            log_->has_untimed_events |= !log.times.has(from) || !log.times.has(to);
            segments.root()
                .add_row()
                .set("case", log.cases[trace])
                .set("from", log.activities[from])
                .set("to", log.activities[to])
                .set("start", log.times[from])
                .set("end", log.times[to]);
        }
    }
    add_segments(segments.view(), source);
}

bool ReportInputs::has_role(InputRole role) const {
    return std::ranges::contains(sources_, role, &Source::role);
}

std::int64_t ReportInputs::get_row_count(InputRole role) const {
    if (role == InputRole::segments && segment_spool_) return spooled_segment_count_;
    const auto source = std::ranges::find(sources_, role, &Source::role);
    return source != sources_.end() ? source->rows.get_total_row_count() : 0;
}

void ReportInputs::for_each(InputRole role, const std::function<void(const Batch&)>& visit) {
    if (role == InputRole::segments && segment_spool_) return segment_spool_->for_each(visit);
    for (Source& source : sources_) {
        if (source.role == role) source.rows.for_each_batch(visit);
    }
}

// At a checkpoint, a bounded run has either finished or received no rows, so `segment_spool_` is
// not saved.
void ReportInputs::state(Archive& archive) {
    for (Source& source : sources_) archive(source.rows);
    archive(log_, now_);
}

}  // namespace knockon::visualization
