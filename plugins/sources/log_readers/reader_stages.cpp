// The reader stages, which differ only in how they select the format.
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <knockon/stage.hpp>

#include "event_log/declared_zone.hpp"
#include "log_source.hpp"
#include "parsing/log_format.hpp"

namespace knockon::log_readers {
namespace {

template <parsing::LogFormat fixed_format>
struct FixedFormatOptions : FileOptions {
    FixedFormatOptions() { format = fixed_format; }
};

struct AnyFormatOptions : FileOptions {
    void declare(OptionList& list) {
        FileOptions::declare(list);
        declare_detection_options(list);
    }
};

template <class StageOptions>
class Reader final {
public:
    using Options = StageOptions;

    static void ports(Ports& ports) {
        ports.output("log", types::log(), "The cases, each with its events in order of time");
    }

    Reader(Options options, Context context) : options_{std::move(options)}, context_{context} {
        options_.check();
    }

    /// A source's destructor waits for its tasks, which must happen in their arena.
    ~Reader() {
        if (files_) arena_.execute([&] { close_source(); });
    }

    void start() {
        arena_.initialize(
            std::min(static_cast<int>(context_.threads()), tbb::info::default_concurrency()));
        arena_.execute([&] {
            LogFile& file = files_.emplace(options_, context_).get_current();
            source_ = file.format == parsing::LogFormat::xes
                          ? open_xes(std::move(file.input), options_, context_)
                          : open_rows(*files_, options_, context_);
        });
    }

    bool pull() {
        arena_.execute([&] {
            if (!source_->pull()) close_source();
        });
        if (!source_) event_log::declare_zone(context_, options_.timezone);
        return source_ != nullptr;
    }

private:
    void close_source() {
        source_.reset();
        files_.reset();
    }

    Options options_;
    Context context_;
    tbb::task_arena arena_;  // Limits the threads of this stage only.
    std::optional<LogFiles> files_;
    std::unique_ptr<LogSource> source_;
};

}  // namespace

Component make_log_reader() {
    return stage<Reader<AnyFormatOptions>>(
        "log_reader", "Reads an event log in XES, CSV, JSON, xlsx, OCEL, Parquet or Arrow");
}

Component make_xes_reader() {
    return stage<Reader<FixedFormatOptions<parsing::LogFormat::xes>>>("xes_reader",
                                                                      "Reads an event log in XES");
}

Component make_csv_reader() {
    return stage<Reader<FixedFormatOptions<parsing::LogFormat::csv>>>(
        "csv_reader", "Reads an event log in CSV, an event a row");
}

Component make_jsonl_reader() {
    return stage<Reader<FixedFormatOptions<parsing::LogFormat::jsonl>>>(
        "jsonl_reader", "Reads an event log in JSON Lines, an event a line");
}

}  // namespace knockon::log_readers
