#include <knockon/stage.hpp>

#include "event_log/control_flow.hpp"
#include "mining/inductive.hpp"
#include "tree_rows.hpp"

namespace knockon::discovery {
namespace {

class InductiveMiner final {
public:
    struct Options {
        double noise_threshold = 0;

        void declare(OptionList& list) {
            list.add("noise_threshold", noise_threshold,
                     "0 is IM, whose model fits every case; above 0, IMf ignores behaviour below "
                     "this relative frequency")
                .between(0, 1);
        }
    };

    static void ports(Ports& ports) {
        ports.input("log", types::log(), "The log to mine");
        ports.output("model", get_process_tree_type(), "The process tree");
    }

    InductiveMiner(const Options& options, Context context) : options_{options}, context_{context} {
        context.need_whole_input("mine a model from a finished log");
    }

    void process(const Batch& batch) {
        const Traces log{batch};
        for (const std::uint32_t trace : log.rows()) variants_.add(flow_.read_trace(log, trace));
    }

    void finish() {
        Model model{.cases = variants_.get_total_cases(), .events = variants_.get_total_events()};
        model.tree = mine_tree(std::move(variants_), flow_.get_activities().get_names(),
                               options_.noise_threshold);
        emit_model(context_, model);
    }

private:
    Options options_;
    Context context_;
    event_log::ControlFlow flow_;
    event_log::Variants variants_;
};

}  // namespace

Component make_inductive_miner() {
    return stage<InductiveMiner>("inductive_miner", "Discovers a process tree with IM or IMf");
}

}  // namespace knockon::discovery
