#include "segment_writer.hpp"

#include "event_log/log_columns.hpp"
#include "event_log/segment_duration.hpp"

namespace knockon::segmenter {
namespace {

constexpr std::string_view from_prefix = "from:";

/// Whether `name` collides with a column of segments or outliers.
bool is_reserved_name(std::string_view name) {
    constexpr std::string_view reserved_names[] = {"from",   "to",    "start",
                                                   "end",    "score", "usual",
                                                   "excess", "known", event_log::duration_column};
    return name.starts_with(from_prefix) || std::ranges::contains(reserved_names, name);
}

std::string get_source_column_name(std::string_view requested) {
    if (requested.starts_with(from_prefix))
        return std::string{requested.substr(from_prefix.size())};
    if (!requested.starts_with(event_log::event_prefix)) return std::string{requested};
    const std::string_view unprefixed = requested.substr(event_log::event_prefix.size());
    return std::string{is_reserved_name(unprefixed) ? unprefixed : requested};
}

class AttributeCopier final {
public:
    AttributeCopier(std::span<const SegmentEvent> segment_events, const Wanted& requested,
                    TableBuilder& out)
        : segment_events_{segment_events}, requested_{requested}, out_{out} {}

    void copy_column(AnyColumn source, const std::string& name,
                     std::uint32_t SegmentEvent::* row_member) {
        if (!requested_.column(name)) return;
        rows_.clear();
        for (const SegmentEvent& segment_event : segment_events_)
            rows_.push_back(segment_event.*row_member);
        out_.column(name, source.type(), source.abi().flags | KNOCKON_ATTRIBUTE)
            .gather(out_.size() - segment_events_.size(), source, rows_, TextIs::borrowed);
    }

private:
    std::span<const SegmentEvent> segment_events_;
    const Wanted& requested_;
    TableBuilder& out_;
    std::vector<std::uint32_t> rows_;
};

void copy_attributes(const Traces& log, AttributeCopier copier) {
    for (const AnyColumn column : log.events.columns()) {
        const std::string name{column.name()};
        if (name == "activity" || name == "time" || name == "bridged" || name == "case") continue;
        copier.copy_column(
            column, is_reserved_name(name) ? std::string{event_log::event_prefix} + name : name,
            &SegmentEvent::to_row);
        copier.copy_column(column, std::string{from_prefix} + name, &SegmentEvent::from_row);
    }
    for (const AnyColumn column : log.traces.columns()) {
        if (column.name() != "case")
            copier.copy_column(column, std::string{column.name()}, &SegmentEvent::trace);
    }
}

bool is_duration_need(const KnockonNeed& need) {
    return need.name != nullptr && need.name == std::string_view{event_log::duration_column};
}

void write_durations(std::span<const SegmentEvent> segment_events, TableBuilder& out) {
    const auto durations =
        out.column(event_log::duration_column, Type::number, KNOCKON_ATTRIBUTE)
            .write<double>(out.size() - segment_events.size(), segment_events.size());
    std::ranges::transform(segment_events, durations.begin(), [](const SegmentEvent& event) {
        return Seconds{event.end - event.start}.count();
    });
}

}  // namespace

void request_attributes(const Context& context) {
    const Wanted requested = context.wanted();
    for (KnockonNeed need : requested.needs()) {
        if (is_duration_need(need)) continue;
        const std::string name = need.name != nullptr ? get_source_column_name(need.name) : "";
        if (need.name != nullptr) need.name = name.c_str();
        context.need(need);
    }
}

void write_segments(const Traces& log, std::span<const SegmentEvent> segment_events,
                    Segmentation& segmentation, const Wanted& requested, TableBuilder& out) {
    const std::size_t first = out.add_rows(segment_events.size());
    const auto allocate_column = [&]<class T>(const char* name, T) {
        return out.column(name, type_of<T>).template write<T>(first, segment_events.size());
    };
    const auto cases = allocate_column("case", Text{});
    const auto from = allocate_column("from", Symbol{});
    const auto to = allocate_column("to", Symbol{});
    const auto starts = allocate_column("start", Time{});
    const auto ends = allocate_column("end", Time{});
    for (std::size_t i = 0; i < segment_events.size(); ++i) {
        const SegmentEvent& segment_event = segment_events[i];
        cases[i] = log.cases[segment_event.trace];
        from[i] = segmentation.get_event_name(log, segment_event.from_row);
        to[i] = segmentation.get_event_name(log, segment_event.to_row);
        starts[i] = segment_event.start;
        ends[i] = segment_event.end;
    }
    if (std::ranges::any_of(requested.needs(), is_duration_need))
        write_durations(segment_events, out);
    if (!requested.needs().empty()) copy_attributes(log, {segment_events, requested, out});
}

}  // namespace knockon::segmenter
