#include <knockon/stage.hpp>

#include "io/json_row_writer.hpp"
#include "sink_output.hpp"

namespace knockon::files {
namespace {

class JsonSink final {
public:
    enum class Format { automatic, array, lines };

    struct Options {
        std::string path;
        Format format = Format::automatic;
        io::ColumnSelection columns;

        void declare(OptionList& list) {
            list.add("path", path,
                     "The file to write; .gz or .zst compresses it; \"-\" is standard output")
                .output_file()
                .required();
            list.add(
                "format", format, {"auto", "array", "lines"},
                "One array, or one object per line; auto selects lines for a path that ends in "
                ".jsonl or .ndjson, and for a live stream to standard output");
            columns.declare(list);
        }
    };

    static void ports(Ports& ports) { ports.input("rows", any_type, "Rows of any type"); }

    JsonSink(const Options& options, Context context)
        : options_{options},
          file_format_{io::validate_output_path(context, "json_sink", options.path)},
          columns_{options.columns.request_with_duration(context)},
          output_{context, file_format_.compression},
          row_writer_{columns_},
          is_json_lines_{uses_json_lines()} {
        if (!is_json_lines_) context.need_whole_input("give it a path that ends in .jsonl");
    }

    void start() { output_.open(options_.path); }

    void process(const Batch& batch) {
        io::TextBuffer& text = output_.get_buffer();
        row_writer_.bind_batch(batch);
        for (const std::uint32_t row : batch.root().rows()) {
            if (!is_json_lines_) text.append(has_rows_ ? ",\n" : "[\n");
            has_rows_ = true;
            row_writer_.write_row(text, row);
            if (is_json_lines_) text.append('\n');
            output_.end_row();
        }
        output_.end_batch();
    }

    void finish() {
        if (!is_json_lines_) output_.get_buffer().append(has_rows_ ? "\n]\n" : "[]\n");
        output_.flush();
    }

    void state(Archive& archive) {
        output_.flush();
        archive(has_rows_);
    }

private:
    bool uses_json_lines() const {
        if (options_.format != Format::automatic) return options_.format == Format::lines;
        return file_format_.extension == ".jsonl" || file_format_.extension == ".ndjson" ||
               (options_.path == "-" && output_.is_live());
    }

    const Options& options_;
    io::OutputFormat file_format_;
    io::ColumnSelection columns_;
    SinkOutput output_;
    io::JsonRowWriter row_writer_;
    bool is_json_lines_;
    bool has_rows_ = false;
};

}  // namespace

Component make_json_sink() {
    return stage<JsonSink>("json_sink", "Writes rows of any type as JSON or JSON Lines");
}

}  // namespace knockon::files
