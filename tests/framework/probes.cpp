// Stages that expose the engine's behaviour to tests.
#include <csignal>
#include <knockon/stage.hpp>

namespace {

using knockon::Batch;
using knockon::Context;
using knockon::OptionList;
using knockon::Ports;

/// Recurses until the stack overflows.
int recurse_forever(const volatile int* parent_depth) {
    const volatile int depth = parent_depth != nullptr ? *parent_depth + 1 : 0;
    return depth < 0 ? 0 : recurse_forever(&depth) + depth;
}

/// Emits the numbers from 1 to `count` as text, then performs the action `then`.
class NumberSource final {
public:
    enum class FinalAction { end, throws, crashes, recurses, interrupts, exits };

    struct Options {
        std::int64_t count = 10;
        FinalAction then = FinalAction::end;

        void declare(OptionList& list) {
            list.add("count", count, "The row count");
            list.add("then", then, {"end", "throw", "crash", "recurse", "interrupt", "exit"},
                     "The action after the last row");
        }
    };

    static void ports(Ports& ports) { ports.output("rows", knockon::types::table(), "Column n"); }

    NumberSource(const Options& options, Context context) : options_{options}, context_{context} {}

    bool pull() {
        knockon::BatchBuilder out{knockon::types::table()};
        for (std::int64_t n = 1; n <= options_.count; ++n) {
            out.root().add_row().set("n", std::to_string(n));
        }
        context_.emit(out);
        if (options_.then == FinalAction::throws) throw std::runtime_error{"the numbers ran out"};
        if (options_.then == FinalAction::crashes) std::abort();
        if (options_.then == FinalAction::recurses) return recurse_forever(nullptr) > 0;
        if (options_.then == FinalAction::interrupts) std::raise(SIGINT);
        if (options_.then == FinalAction::exits) std::exit(0);
        return false;
    }

private:
    Options options_;
    Context context_;
};

/// Prints its sequence of calls, with the sum of column n over consecutive calls of one method.
class CallRecorder final {
public:
    struct Options {
        std::uint32_t passes = 0;

        void declare(OptionList& list) {
            list.add("passes", passes, "The number of observation passes");
        }
    };

    static void ports(Ports& ports) {
        ports.input("rows", knockon::types::table(), "Numbers");
        ports.input("early", knockon::types::table(), "Numbers to see first").optional().first();
    }

    CallRecorder(const Options& options, Context context) : context_{context} {
        context.observe_first(options.passes);
        for (std::size_t input = 0; input < context.inputs().size(); ++input) {
            context.require_column("n", knockon::Type::integer, input);
        }
    }

    void observe(const Batch& batch) { add("observe", batch); }
    void observed() { calls_.emplace_back("observed", 0); }
    void process(const Batch& batch) { add(batch.input() == 0 ? "process" : "early", batch); }

    void finish() {
        std::string line{context_.name()};
        for (const auto& [call, sum] : calls_) {
            line += ' ' + call + (sum > 0 ? ':' + std::to_string(sum) : "");
        }
        context_.print(line);
    }

private:
    void add(const char* call, const Batch& batch) {
        if (batch.size() > context_.batch_rows()) throw std::runtime_error{"a batch is too large"};
        if (calls_.empty() || calls_.back().first != call) calls_.emplace_back(call, 0);
        for (const auto n : batch.root().column<std::int64_t>("n")) calls_.back().second += n;
    }

    Context context_;
    std::vector<std::pair<std::string, std::int64_t>> calls_;
};

/// Prints the sum of the event attribute n.
class AttributeSum final {
public:
    static void ports(Ports& ports) { ports.input("log", knockon::types::log(), "Events with n"); }

    explicit AttributeSum(Context context) : context_{context} {
        context.require_column("n", knockon::Type::integer);
    }

    void process(const Batch& batch) {
        for (const auto n : batch.table("events").column<std::int64_t>("n")) sum_ += n;
    }
    void finish() { context_.print(std::to_string(sum_)); }

private:
    Context context_;
    std::int64_t sum_ = 0;
};

/// Calls one host function in a phase that forbids it.
class WrongPhaseCaller final {
public:
    enum class Call { emit, open_file, wanted, connected, need, observe_first };

    struct Options {
        Call call = Call::emit;

        void declare(OptionList& list) {
            list.add("call", call,
                     {"emit", "open_file", "wanted", "connected", "need", "observe_first"},
                     "The host function to call");
        }
    };

    static void ports(Ports& ports) {
        ports.input("rows", knockon::types::table(), "Anything");
        ports.output("rows", knockon::types::table(), "Nothing");
    }

    WrongPhaseCaller(const Options& options, Context context)
        : call_{options.call}, context_{context} {
        knockon::BatchBuilder out{knockon::types::table()};
        if (call_ == Call::emit) context.emit(out);
        if (call_ == Call::open_file) context.open_file("early");
        if (call_ == Call::wanted) context.wanted();
        if (call_ == Call::connected) context.connected(0);
    }

    void process(const Batch& /*batch*/) {
        if (call_ == Call::need) context_.want_all_columns();
        if (call_ == Call::observe_first) context_.observe_first();
    }

private:
    Call call_;
    Context context_;
};

/// Emits one row per pull, and counts the rows under the id "emitted_rows".
class CountingSource final {
public:
    struct Options {
        std::int64_t count = 3;
        std::string label;
        bool unbounded = false;

        void declare(OptionList& list) {
            list.add("count", count, "The row count");
            list.add("label", label, "The counter's label; empty for none");
            list.add("unbounded", unbounded, "Whether the source declares itself unbounded");
        }
    };

    static void ports(Ports& ports) { ports.output("rows", knockon::types::table(), "Column n"); }

    CountingSource(const Options& options, Context context) : options_{options}, context_{context} {
        if (!options.label.empty()) context.set_counter_label("emitted_rows", options.label);
        if (options.unbounded) context.declare_unbounded();
    }

    void start() { context_.warn("threads = " + std::to_string(context_.threads())); }

    bool pull() {
        if (row_count_ == options_.count) return false;
        knockon::BatchBuilder out{knockon::types::table()};
        out.root().add_row().set("n", ++row_count_);
        context_.progress(row_count_, options_.count);
        context_.emit(out);
        context_.count("emitted_rows");
        return true;
    }

    void state(knockon::Archive& archive) { archive(row_count_); }

private:
    Options options_;
    Context context_;
    std::int64_t row_count_ = 0;
};

}  // namespace

KNOCKON_PLUGIN("probes", knockon::stage<NumberSource>("numbers", "Emits numbers"),
               knockon::stage<CountingSource>("counting_source", "Emits and counts rows"),
               knockon::stage<AttributeSum>("attribute_sum", "Prints the sum of n"),
               knockon::stage<CallRecorder>("call_recorder", "Prints its calls"),
               knockon::stage<WrongPhaseCaller>("wrong_phase_caller",
                                                "Calls the host in a wrong phase"))
