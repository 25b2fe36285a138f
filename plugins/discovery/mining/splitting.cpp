#include "mining/splitting.hpp"

#include <algorithm>

namespace knockon::discovery {
namespace {

class Splitter final {
public:
    explicit Splitter(const Cut& cut)
        : cut_{cut}, logs_(cut.part_count), subtraces_(cut.part_count) {}

    void add(Sequence trace, std::int64_t case_count) {
        case_count_ = case_count;
        switch (cut_.kind) {
            case Operator::choice: return add_to_majority_part(trace);
            case Operator::sequence: return add_in_order(trace);
            case Operator::loop: return add_iterations(trace);
            default: return add_projections(trace);
        }
    }

    std::vector<Variants> take_logs() { return std::move(logs_); }

private:
    std::uint32_t get_part(Activity activity) const { return cut_.part_by_activity[activity]; }

    void flush_part(std::uint32_t part) {
        logs_[part].add(subtraces_[part], case_count_);
        subtraces_[part].clear();
    }

    void project_trace(Sequence trace) {
        for (const Activity activity : trace) subtraces_[get_part(activity)].push_back(activity);
    }

    void add_projections(Sequence trace) {
        project_trace(trace);
        for (std::uint32_t part = 0; part < cut_.part_count; ++part) flush_part(part);
    }

    void add_to_majority_part(Sequence trace) {
        project_trace(trace);
        const auto get_part_size = [&](Activity activity) {
            return subtraces_[get_part(activity)].size();
        };
        flush_part(get_part(std::ranges::max(trace, {}, get_part_size)));
        for (const Activity activity : trace) subtraces_[get_part(activity)].clear();
    }

    /// Returns the end position of `part` that minimises the number of misplaced events.
    std::size_t find_split_point(Sequence trace, std::uint32_t part,
                                 std::size_t remaining_count) const {
        std::size_t best = 0;
        std::ptrdiff_t best_gain = 0;
        std::ptrdiff_t gain = 0;
        for (std::size_t position = 0; position < trace.size() && remaining_count > 0; ++position) {
            if (get_part(trace[position]) > part) --gain;
            if (get_part(trace[position]) != part) continue;
            --remaining_count;
            if (++gain <= best_gain) continue;
            best_gain = gain;
            best = position + 1;
        }
        return best;
    }

    void add_in_order(Sequence trace) {
        project_trace(trace);
        for (std::uint32_t part = 0; part < cut_.part_count; ++part) {
            const bool is_last = part + 1 == cut_.part_count;
            const auto end =
                is_last ? trace.size() : find_split_point(trace, part, subtraces_[part].size());
            subtraces_[part].clear();
            for (const Activity activity : trace.first(end)) {
                if (get_part(activity) == part) subtraces_[part].push_back(activity);
            }
            flush_part(part);
            trace = trace.subspan(end);
        }
    }

    /// Adds an empty trace to the body wherever it is missing before, between or after redo parts.
    void add_iterations(Sequence trace) {
        std::uint32_t current = 0;
        for (const Activity activity : trace) {
            const std::uint32_t part = get_part(activity);
            if (part != current) {
                flush_part(current);
                if (current != 0 && part != 0) flush_part(0);
                current = part;
            }
            subtraces_[part].push_back(activity);
        }
        flush_part(current);
        if (current != 0) flush_part(0);
    }

    const Cut& cut_;
    std::vector<Variants> logs_;
    std::vector<std::vector<Activity>> subtraces_;
    std::int64_t case_count_ = 0;
};

}  // namespace

std::vector<Variants> split_log(const Variants& log, const Cut& cut) {
    Splitter splitter{cut};
    for (std::size_t variant = 0; variant < log.size(); ++variant) {
        splitter.add(log[variant], log.get_case_count(variant));
    }
    return splitter.take_logs();
}

}  // namespace knockon::discovery
