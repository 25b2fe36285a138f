#include <knockon/stage.hpp>

#include "stream_writer.hpp"

namespace knockon::files {
namespace {

class StreamSink final {
public:
    struct Options {
        std::string path = "-";
        io::ColumnSelection columns;

        void declare(OptionList& list) {
            list.add("path", path, "The file to write; \"-\" is standard output").output_file();
            columns.declare(list);
        }
    };

    static void ports(Ports& ports) { ports.input("rows", any_type, "Rows of any type"); }

    StreamSink(const Options& options, Context context)
        : options_{options}, writer_{context, options.columns} {
        io::validate_output_path(context, "stream_sink", options.path);
        options.columns.request_columns(context);
    }

    void start() { writer_.open(options_.path); }
    void process(const Batch& batch) { writer_.write(batch); }
    void watermark(Watermark mark) {
        const Watermark previous = std::exchange(last_watermark_, mark);
        if (mark.now != previous.now || mark.settled != previous.settled) writer_.write(mark);
    }

    void finish() { writer_.close(); }
    void state(Archive& archive) { archive(writer_); }

private:
    const Options& options_;
    StreamWriter writer_;
    Watermark last_watermark_{Time::min(), Time::min()};
};

}  // namespace

Component make_stream_sink() {
    return stage<StreamSink>("stream_sink",
                             "Writes rows of any type as bytes for stream_source to read")
        .framed();
}

}  // namespace knockon::files
