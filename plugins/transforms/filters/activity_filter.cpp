#include <fmt/core.h>
#include <knockon/stage.hpp>

#include "chaotic_activities.hpp"
#include "trace_filtering.hpp"

namespace knockon::filters {
namespace {

class ActivityFilter final : public TwoPassStage<ChaoticActivities> {
public:
    struct Options {
        double share = 0.1;

        void declare(OptionList& list) {
            list.add("share", share, "The share of the distinct activities to remove")
                .between(0, 1);
        }
    };

    ActivityFilter(const Options& options, Context context)
        : TwoPassStage{context,
                       ChaoticActivities{options.share},
                       {"entropy", context.flag("share", fmt::format("{:g}", options.share / 2))}} {
    }
};

}  // namespace

Component make_activity_filter() {
    return stage<ActivityFilter>(
        "activity_filter",
        "Removes the activities whose predecessors and successors have the highest entropy");
}

}  // namespace knockon::filters
