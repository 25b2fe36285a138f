#include <knockon/detector.hpp>

#include "surges.hpp"
#include "time/floor_divide.hpp"

namespace knockon::detectors {
namespace {

/// Every entry that starts during a surge is an outlier, regardless of its duration.
class LoadDetector final {
public:
    enum class Grouping : std::uint8_t { segment, resource };

    struct Options {
        Grouping by = Grouping::segment;
        Duration window = std::chrono::days{1};
        double threshold = 4;

        void declare(OptionList& list) {
            list.add("by", by, {"segment", "resource"},
                     "Counts the cases that enter each segment, or those queued for each resource");
            list.add("window", window,
                     "The length of a counting window; in working time if there is a calendar")
                .above(0);
            list.add("threshold", threshold,
                     "The robust z-score of the case count above which a window is a surge")
                .above(0);
        }
    };

    static void ports(Ports& ports) { detector_ports(ports); }

    LoadDetector(const Options& options, Context context) : options_{options}, context_{context} {
        context.observe_first();
        if (options.by == Grouping::resource) context.require_column("resource", Type::symbol);
    }

    void observe(const Batch& batch) {
        const SegmentRows rows{batch};
        for_each_group_key(rows, [&](std::uint32_t row, std::uint64_t group_key) {
            const std::int64_t first = get_window_index(rows.starts[row]);
            surges_.add(
                group_key, first,
                options_.by == Grouping::resource ? get_window_index(rows.ends[row]) : first);
        });
    }

    void observed() { surges_.compute_scores(options_.threshold); }

    void process(const Batch& batch) {
        if (batch.is(types::calendar())) return calendar_.add(batch);
        const SegmentRows rows{batch};
        auto ungrouped_count = static_cast<std::int64_t>(rows.size());
        for_each_group_key(rows, [&](std::uint32_t row, std::uint64_t group_key) {
            --ungrouped_count;
            const auto score = surges_.find_score(group_key, get_window_index(rows.starts[row]));
            if (!score) return;
            writer_.add(row, calendar_.between(rows.starts[row], rows.ends[row]), {*score, {}});
        });
        context_.count("waits without a resource, not judged", ungrouped_count);
        writer_.emit(context_, batch);
    }

private:
    template <class Visitor>
    void for_each_group_key(const SegmentRows& rows, Visitor&& visit) const {
        const auto resources = rows.table.optional<Symbol>("resource");
        for (const std::uint32_t row : rows.rows()) {
            if (options_.by == Grouping::segment) {
                visit(row, rows.segment(row).key());
            } else if (resources.has(row)) {
                visit(row, resources[row].id());
            }
        }
    }

    std::int64_t get_window_index(Time time) const {
        const Duration working_time = calendar_.clock(time).time_since_epoch();
        return time::floor_divide(working_time.count(), options_.window.count()).quotient;
    }

    Options options_;
    Context context_;
    Calendar calendar_;
    SurgeIndex surges_;
    OutlierWriter writer_;
};

}  // namespace
Component make_load_detector() {
    return stage<LoadDetector>("load_detector",
                               "Flags the segment entries that start during a surge in load");
}

}  // namespace knockon::detectors
