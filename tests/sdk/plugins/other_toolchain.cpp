// Uses libc++ strings, containers and exceptions on the plugin's side of the ABI.
#include <knockon/log.hpp>
#include <knockon/stage.hpp>

#ifndef _LIBCPP_VERSION
#error "this plugin is meant to be built with libc++"
#endif

namespace {

class Labeller final {
public:
    struct Options {
        std::vector<std::string> labels{"a label too long to lie within its string"};
        std::string refuse;

        void declare(knockon::OptionList& list) {
            list.add("labels", labels, "What to call each case");
            list.add("refuse", refuse, "A case that fails the run");
        }
    };

    static void ports(knockon::Ports& ports) {
        ports.input("log", knockon::types::log(), "Cases");
        ports.output("labels", knockon::types::table(), "A row for each case");
    }

    Labeller(const Options& options, knockon::Context context)
        : options_{options}, context_{context} {
        if (options.labels.empty()) throw knockon::OptionError{"labels", "give at least one"};
    }

    void process(const knockon::Batch& batch) {
        knockon::BatchBuilder out{knockon::types::table()};
        for (const knockon::Text id : knockon::Traces{batch}.cases) {
            if (id.view() == options_.refuse) throw std::runtime_error{"case " + options_.refuse};
            out.root().add_row().set("case", id).set("label", options_.labels[0]).set("n", ++seen_);
        }
        context_.emit(out);
    }

    void state(knockon::Archive& archive) { archive(seen_); }

private:
    const Options& options_;
    knockon::Context context_;
    int seen_ = 0;
};

}  // namespace

KNOCKON_PLUGIN("other_toolchain", knockon::stage<Labeller>("labeller", "Labels cases"))
