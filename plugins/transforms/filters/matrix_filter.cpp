#include <fmt/core.h>
#include <knockon/stage.hpp>

#include "conditional_probabilities.hpp"
#include "trace_filtering.hpp"

namespace knockon::filters {
namespace {

class MatrixFilter final : public TwoPassStage<ConditionalProbabilities> {
public:
    struct Options {
        std::size_t length = 2;
        double threshold = 0.05;

        void declare(OptionList& list) {
            list.add("length", length, "The maximum number of preceding activities to condition on")
                .between(1, 10);
            list.add("threshold", threshold,
                     "A trace with a conditional probability below this is dropped")
                .between(0, 1);
        }
    };

    MatrixFilter(const Options& options, Context context)
        : TwoPassStage{context,
                       {options.length, options.threshold},
                       {"probability",
                        context.flag("threshold", fmt::format("{:g}", options.threshold / 5))}} {}
};

}  // namespace

Component make_matrix_filter() {
    return stage<MatrixFilter>(
        "matrix_filter", "Drops traces with an activity that is improbable given its predecessors");
}

}  // namespace knockon::filters
