#include <knockon/stage.hpp>

#include "io/output_path.hpp"
#include "report/page.hpp"
#include "report/report_inputs.hpp"

namespace knockon::visualization {
namespace {

class HtmlReport final {
public:
    struct Options {
        std::string path = "report.html";
        std::optional<std::string> title;
        Duration period = std::chrono::minutes{1};

        void declare(OptionList& list) {
            list.add("path", path, "The file to write").output_file();
            list.add("title", title, "The page title; auto uses the log's file name")
                .or_word("auto");
            list.add("period", period,
                     "In a live run, the minimum event time between updates of the page; updates "
                     "are also limited to 5% of the run time")
                .at_least(0);
        }
    };

    static void ports(Ports& ports) { ReportInputs::declare_ports(ports); }

    HtmlReport(const Options& options, Context context)
        : options_{options}, context_{context}, inputs_{context} {
        io::validate_output_path(context, "html_report", options.path);
    }

    void start() {
        if (!context_.is_live()) file_ = context_.open_file(options_.path);
    }

    void process(const Batch& batch) {
        inputs_.add(batch);
        is_stale_ = true;
    }

    /// An unchanged watermark means that the stream is idle, so `period` does not delay the update.
    void watermark(Watermark mark) {
        if (!context_.is_live() || mark.now == Time::max() || mark.now == Time::min()) return;
        const bool is_idle = inputs_.get_event_time() == mark.now;
        inputs_.set_event_time(mark.now);
        is_stale_ |= !is_idle;
        const Clock::time_point render_start = Clock::now();
        const bool is_due = is_idle || mark.now >= next_event_time_;
        if (!is_stale_ || !is_due || render_start < next_render_time_) return;
        write_snapshot();
        is_stale_ = false;
        next_event_time_ = mark.now + options_.period;
        next_render_time_ = render_start + 20 * (Clock::now() - render_start);
    }

    void finish() {
        if (context_.is_live()) return write_snapshot();
        file_.write(render_html());
    }

    void state(Archive& archive) { archive(inputs_); }

private:
    using Clock = std::chrono::steady_clock;

    std::string render_html() { return render_page(inputs_, options_.title.value_or("")); }

    void write_snapshot() {
        const std::string text = render_html();
        File file = context_.open_file(options_.path, WriteMode::snapshot);
        file.write(text);
        file.close();
    }

    const Options& options_;
    Context context_;
    ReportInputs inputs_;
    File file_;
    bool is_stale_ = true;
    Time next_event_time_ = Time::min();
    Clock::time_point next_render_time_;
};

}  // namespace

Component make_html_report() {
    return stage<HtmlReport>("html_report", "Writes its inputs as one self-contained HTML page")
        .picture();
}

}  // namespace knockon::visualization
