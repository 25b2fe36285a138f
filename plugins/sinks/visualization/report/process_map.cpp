#include "report/process_map.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "report/figure.hpp"
#include "text/number_text.hpp"
#include "top_k.hpp"

namespace knockon::visualization {
namespace {

constexpr std::size_t max_marked_segments = 30;
constexpr std::size_t main_activity_count = 16;
constexpr std::size_t max_listed_segments = 500;

/// Distinct segments in insertion order, and the activities at their endpoints.
struct MapSelection {
    std::vector<Segment> segments;
    std::unordered_set<Symbol> activities;

    void add_segment(Segment segment) {
        if (!std::ranges::contains(segments, segment)) segments.push_back(segment);
        activities.insert({segment.from, segment.to});
    }

    bool contains_endpoints(Segment segment) const {
        return activities.contains(segment.from) && activities.contains(segment.to);
    }
};

}  // namespace

void ProcessMap::add_segments(const SegmentRows& segments) {
    for (const std::uint32_t row : segments.rows()) {
        SegmentCounter& counter = counters_[segments.segment(row)];
        ++counter.occurrence_count;
        counter.total_seconds += Seconds{segments.ends[row] - segments.starts[row]}.count();
        period_.extend(segments.starts[row], segments.ends[row]);
    }
}

void ProcessMap::add_outliers(Segment segment, std::int64_t count) {
    if (counters_.find(segment) != nullptr) counters_[segment].outlier_count += count;
}

std::vector<ProcessMap::Activity> ProcessMap::collect_activities() const {
    std::vector<Activity> activities;
    std::unordered_map<Symbol, std::size_t> indices;
    const auto get_activity = [&](Symbol name) -> Activity& {
        const auto [entry, inserted] = indices.try_emplace(name, activities.size());
        return inserted ? activities.emplace_back(Activity{name}) : activities[entry->second];
    };
    for (const auto& [segment, counter] : counters_) {
        get_activity(segment.from).outgoing_count += counter.occurrence_count;
        get_activity(segment.to).incoming_count += counter.occurrence_count;
    }
    return activities;
}

/// Selects the findings' segments, each main activity's most frequent incoming and outgoing segment
/// (if it has at least 10% of the activity's events), and the most frequent other segments between
/// those activities.
std::vector<Segment> ProcessMap::select_segments(
    std::span<const Activity> activities, std::span<const FindingReferences> findings) const {
    MapSelection selection;
    for (const FindingReferences& finding : findings) {
        for (const Segment segment : finding.segments) {
            const bool has_capacity = selection.segments.size() < max_marked_segments;
            if (has_capacity && counters_.find(segment) != nullptr) selection.add_segment(segment);
        }
    }
    const auto get_event_count = [&](std::uint32_t i) { return activities[i].get_event_count(); };
    for (const std::uint32_t i :
         select_top_k(activities.size(), main_activity_count, get_event_count)) {
        selection.activities.insert(activities[i].name);
    }

    std::vector<std::pair<Segment, SegmentCounter>> induced_segments;
    std::ranges::copy_if(counters_, std::back_inserter(induced_segments), [&](const auto& entry) {
        return selection.contains_endpoints(entry.first);
    });
    std::ranges::stable_sort(induced_segments, std::greater{},
                             [](const auto& entry) { return entry.second.occurrence_count; });
    std::unordered_map<Symbol, std::int64_t> event_counts;
    for (const Activity& activity : activities) {
        event_counts[activity.name] = activity.get_event_count();
    }
    std::unordered_set<Symbol> with_incoming;
    std::unordered_set<Symbol> with_outgoing;
    for (std::size_t rank = 0; const auto& [segment, counter] : induced_segments) {
        const bool is_loop = segment.from == segment.to;
        const auto is_frequent_at = [&](Symbol end) {
            return !is_loop && 10 * counter.occurrence_count >= event_counts.at(end);
        };
        const bool is_top_outgoing =
            is_frequent_at(segment.from) && with_outgoing.insert(segment.from).second;
        const bool is_top_incoming =
            is_frequent_at(segment.to) && with_incoming.insert(segment.to).second;
        if (rank++ < main_activity_count || is_top_outgoing || is_top_incoming) {
            selection.add_segment(segment);
        }
    }
    return selection.segments;
}

void ProcessMap::write(JsonWriter& json, NameDictionary& dictionary,
                       std::span<const FindingReferences> findings) const {
    if (counters_.size() == 0) return;
    std::vector<Activity> nodes = collect_activities();
    const std::size_t activity_count = nodes.size();
    std::vector<Segment> segments = select_segments(nodes, findings);
    const auto get_occurrence_count = [&](Segment segment) {
        return counters_.find(segment)->occurrence_count;
    };

    // Graphviz breaks cycles in input order. Start activities and frequent segments come first, so
    // that the main flow runs downwards.
    std::erase_if(nodes, [&](const Activity& node) {
        const auto is_incident = [&](Segment segment) {
            return segment.from == node.name || segment.to == node.name;
        };
        return std::ranges::none_of(segments, is_incident);
    });
    std::ranges::stable_sort(
        nodes, {}, [](const Activity& node) { return node.incoming_count - node.outgoing_count; });
    std::ranges::stable_sort(segments, std::greater{}, get_occurrence_count);

    graph::Drawing drawing{.top_down = true};
    for (const Activity& node : nodes) {
        drawing.nodes.push_back(
            {fmt::format("{}\n{}", node.name.text(), text::format_integer(node.get_event_count())),
             "box"});
    }
    const auto find_node = [&](Symbol name) {
        return static_cast<std::uint32_t>(std::ranges::find(nodes, name, &Activity::name) -
                                          nodes.begin());
    };
    for (const Segment segment : segments) {
        drawing.edges.push_back(
            {find_node(segment.from), find_node(segment.to), "  000 hours\n ",
             std::sqrt(double(get_occurrence_count(segment)) / get_occurrence_count(segments[0]))});
    }

    const auto write_counter = [&](Segment segment) {
        const SegmentCounter& counter = *counters_.find(segment);
        json.write_member("segment", dictionary.intern_segment(segment));
        json.write_member("occurrence_count", counter.occurrence_count);
        json.write_member("outlier_count", counter.outlier_count);
        json.write_member("mean_duration",
                          round_to_thousandths(counter.total_seconds / counter.occurrence_count));
    };
    const auto get_count_at = [&](std::uint32_t i) {
        return counters_.at(i).second.occurrence_count;
    };
    json.write_member("map", [&] {
        json.write_member("activity_count", activity_count);
        json.write_member("segment_count", counters_.size());
        json.write_objects("drawn", segments, write_counter);
        json.write_objects("listed",
                           select_top_k(counters_.size(), max_listed_segments, get_count_at),
                           [&](std::uint32_t i) { write_counter(counters_.at(i).first); });
        write_figure(json, drawing, diagram_limits);
    });
}

}  // namespace knockon::visualization
