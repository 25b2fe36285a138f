#pragma once

#include <knockon/stage.hpp>

#include "authoring/probes.hpp"

namespace knockon::host {

/// A stage that buffers its input, then calls `Checker` for one contract of the strategy in its
/// slot. `Checker` throws on a violation.
template <class Checker>
class StrategyProbe final {
public:
    struct Options {
        typename Checker::Strategy subject;
        Contract contract = Contract::empty_input;

        void declare(OptionList& list) {
            list.add("subject", subject, "");
            list.add("contract", contract, contract_names, "");
        }
    };

    static void ports(Ports& ports) { ports.input("rows", Checker::input_type(), ""); }

    StrategyProbe(const Options& options, Context context) : options_{options}, context_{context} {}

    void process(const Batch& batch) { rows_.append(batch); }

    void finish() {
        const Checker checker{options_.subject, rows_.view(), context_.needs()};
        switch (options_.contract) {
            case Contract::empty_input: return context_.print(checker.check_empty_input());
            case Contract::batch_sizes: return context_.print(checker.check_batch_sizes());
            case Contract::values: return context_.print(checker.check_values());
            case Contract::shortcuts: return context_.print(checker.check_shortcuts());
        }
    }

private:
    const Options& options_;
    Context context_;
    BatchBuilder rows_{Checker::input_type()};
};

}  // namespace knockon::host
