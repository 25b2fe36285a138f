#include <knockon/stage.hpp>

#include "simple_heuristics.hpp"
#include "trace_filtering.hpp"

namespace knockon::filters {
namespace {

class FrequencyFilter final : public TwoPassStage<SimpleHeuristics> {
public:
    struct Options : FrequencyShares {
        void declare(OptionList& list) {
            list.add("start_share", starts,
                     "Keep the most frequent first activities, up to this share of the cases")
                .between(0, 1);
            list.add("end_share", ends,
                     "Keep the most frequent last activities, up to this share of the cases")
                .between(0, 1);
            list.add("event_share", events,
                     "Keep the most frequent activities, up to this share of the events")
                .between(0, 1);
        }
    };

    FrequencyFilter(const Options& options, Context context)
        : TwoPassStage{
              context,
              SimpleHeuristics{options},
              {"share", context.flag("start_share", "1") + ' ' + context.flag("end_share", "1")}} {}
};

}  // namespace

Component make_frequency_filter() {
    return stage<FrequencyFilter>("frequency_filter",
                                  "Keeps the most frequent start, end and other activities");
}

}  // namespace knockon::filters
