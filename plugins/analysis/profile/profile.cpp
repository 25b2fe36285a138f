#include <fmt/format.h>

#include <knockon/stage.hpp>

#include "log_profile.hpp"
#include "text/number_text.hpp"

namespace knockon::profile {
namespace {

std::string format_measure(const Measure& measure) {
    auto line = fmt::format("{:<27}{:>11}  {}{}", measure.name,
                            measure.count ? text::format_integer(*measure.count) : "",
                            measure.share ? fmt::format("{:.1f}% ", 100 * *measure.share) : "",
                            measure.detail);
    line.erase(line.find_last_not_of(' ') + 1);
    return line;
}

class Profile final {
public:
    struct Options {
        std::int64_t warmup = 30;
        bool print = true;

        void declare(OptionList& list) {
            list.add("warmup", warmup,
                     "A segment with no more events than this is too rare to score")
                .at_least(0);
            list.add("print", print, "Whether to print the measures at the end of the run");
        }
    };

    static void ports(Ports& ports) {
        ports.input("log", types::log(), "The log to measure");
        ports.output("measures", types::table(),
                     "One row for each measure: its count, share and detail");
    }

    Profile(const Options& options, Context context) : options_{options}, context_{context} {
        context.want_column(event_log::instance_column, Type::text);
    }

    void process(const Batch& batch) { profile_.add(Traces{batch}); }

    void finish() {
        BatchBuilder table{types::table()};
        table.table("header").add_row().set("title", "Data quality");
        std::vector<std::string> lines;
        for (const Measure& measure : profile_.compute_measures(options_.warmup)) {
            table.root()
                .add_row()
                .set("measure", measure.name)
                .set("count", measure.count)
                .set("share", measure.share)
                .set("detail", measure.detail);
            lines.push_back(format_measure(measure));
        }
        context_.emit(table);
        if (options_.print) context_.print(fmt::to_string(fmt::join(lines, "\n")));
    }

private:
    Options options_;
    Context context_;
    LogProfile profile_;
};

}  // namespace

Component make_profile() {
    return stage<Profile>("profile", "Measures the size and data quality of a log");
}

}  // namespace knockon::profile
