#include "report/segment_sample.hpp"

#include "top_k.hpp"

namespace knockon::visualization {
namespace {

constexpr std::int64_t max_unsampled_segments = 90'000;

constexpr std::size_t max_windows = 300;
constexpr std::size_t max_windows_per_cascade = 8;
constexpr std::size_t max_sampled_segments = 70'000;
constexpr std::size_t max_window_size = 1500;

constexpr std::size_t max_traces = 3000;
constexpr std::size_t max_trace_length = 300;
constexpr std::size_t max_trace_segments = 30'000;

/// Whether `row` is the first row, or has a different case id from the previous row.
bool begins_case(const SegmentRows& segments, std::uint32_t row) {
    return row == 0 || segments.cases[row].view() != segments.cases[row - 1].view();
}

}  // namespace

SegmentSample::SegmentSample(std::int64_t segment_count, std::span<const ReportCascade> cascades)
    : is_complete_{segment_count <= max_unsampled_segments} {
    if (is_complete_) return;
    create_windows(cascades);
    select_cases(cascades);
}

void SegmentSample::create_windows(std::span<const ReportCascade> cascades) {
    for (std::size_t i = 0; i < cascades.size() && windows_.size() < max_windows; ++i) {
        const auto& nodes = cascades[i].graph.nodes;
        const Period focus = cascades[i].compute_focus();
        const auto get_outlier_count = [&](std::uint32_t node) {
            return nodes[node].outlier_count;
        };
        for (const std::uint32_t node :
             select_top_k(nodes.size(), max_windows_per_cascade, get_outlier_count)) {
            Window& window = windows_[{i, node}];
            window.period = focus;
            window_index_[nodes[node].segment].push_back({focus.start, focus.end, &window});
        }
    }
    window_size_ = std::min(max_window_size, max_sampled_segments / (windows_.size() + 1));
    for (auto& [segment, entries] : window_index_) {
        std::ranges::sort(entries, {}, &WindowEntry::start);
        for (const auto [previous, entry] : entries | std::views::pairwise) {
            entry.max_end = std::max(entry.max_end, previous.max_end);
        }
    }
}

/// Selects the case of each node's highest-impact outlier, then of its second highest, and so on.
void SegmentSample::select_cases(std::span<const ReportCascade> cascades) {
    cascades = cascades.first(std::min(cascades.size(), max_windows / 3));
    for (std::size_t rank = 0; rank < max_traces; ++rank) {
        for (const ReportCascade& cascade : cascades) {
            for (const std::vector<schemas::OwnedOutlierRow>& outliers : cascade.node_outliers) {
                if (rank >= outliers.size() || trace_index_.contains(outliers[rank].case_id)) {
                    continue;
                }
                CaseTrace& trace = traces_.emplace_back(CaseTrace{outliers[rank].case_id});
                trace_index_.emplace(trace.case_id, &trace);
                if (traces_.size() == max_traces) return;
            }
        }
    }
}

SegmentSample::CaseTrace* SegmentSample::find_or_add_trace(std::string_view case_id) {
    const auto existing = trace_index_.find(case_id);
    if (existing != trace_index_.end()) return existing->second;
    if (!is_complete_) return nullptr;
    CaseTrace& trace = traces_.emplace_back(CaseTrace{std::string{case_id}});
    trace_index_.emplace(trace.case_id, &trace);
    return &trace;
}

void SegmentSample::add(const SegmentRows& occurrences) {
    CaseTrace* trace = nullptr;
    std::size_t hash = 0;
    for (const std::uint32_t row : occurrences.rows()) {
        if (begins_case(occurrences, row)) {
            trace = find_or_add_trace(occurrences.cases[row]);
            hash = std::hash<std::string_view>{}(occurrences.cases[row]);
        }
        const Occurrence occurrence{occurrences.segment(row), occurrences.starts[row],
                                    occurrences.ends[row]};
        if (trace != nullptr && (is_complete_ || trace->occurrences.size() <= max_trace_length)) {
            trace->occurrences.push_back(occurrence);
        }
        sample_occurrence(occurrence, hash);
    }
}

void SegmentSample::sample_occurrence(const Occurrence& occurrence, std::size_t hash) {
    const std::vector<WindowEntry>* entries = window_index_.find(occurrence.segment);
    if (entries == nullptr) return;
    auto entry = std::ranges::upper_bound(*entries, occurrence.end, {}, &WindowEntry::start);
    while (entry != entries->begin() && (--entry)->max_end >= occurrence.start) {
        auto& [period, total, heap] = *entry->window;
        if (period.end < occurrence.start) continue;
        ++total;
        if (heap.size() == window_size_) {
            if (hash >= std::get<0>(heap.front())) continue;
            std::ranges::pop_heap(heap);
            heap.pop_back();
        }
        heap.emplace_back(hash, occurrence.start, occurrence.end);
        std::ranges::push_heap(heap);
    }
}

void SegmentSample::write(JsonWriter& json, NameDictionary& dictionary) const {
    json.write_member("occurrences_complete", is_complete_);
    json.write_array("occurrences", [&] {
        std::size_t written_count = 0;
        for (const CaseTrace& trace : traces_) {
            if (!is_complete_ && trace.occurrences.size() > max_trace_length) continue;
            written_count += trace.occurrences.size();
            if (!is_complete_ && written_count > max_trace_segments) return;
            const std::uint32_t case_index = dictionary.intern_case(trace.case_id);
            for (const Occurrence& occurrence : trace.occurrences) {
                json.write_tuple(case_index, dictionary.intern_segment(occurrence.segment),
                                 occurrence.start, occurrence.end - occurrence.start);
            }
        }
    });
}

void SegmentSample::write_sample(JsonWriter& json, std::size_t cascade, std::size_t node) const {
    const auto found = windows_.find({cascade, node});
    if (found == windows_.end()) return;
    const Window& window = found->second;
    json.write_member("sample", [&] {
        json.write_member("total", window.total);
        json.write_array("occurrences", [&] {
            for (const auto& [hash, start, end] : window.heap) json.write_tuple(start, end - start);
        });
    });
}

}  // namespace knockon::visualization
