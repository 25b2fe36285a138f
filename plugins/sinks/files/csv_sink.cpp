#include <knockon/stage.hpp>

#include "csv_row_writer.hpp"
#include "sink_output.hpp"

namespace knockon::files {
namespace {

class CsvSink final {
public:
    struct Options : tabular::FlatTableOptions {
        std::string path;

        void declare(OptionList& list) {
            list.add("path", path,
                     "The file to write, with tabs if it ends in .tsv; .gz or .zst compresses it; "
                     "\"-\" is standard output")
                .output_file()
                .required();
            FlatTableOptions::declare(list);
        }
    };

    static void ports(Ports& ports) { ports.input("rows", any_type, "Rows of any type"); }

    CsvSink(const Options& options, Context context)
        : path_{options.path},
          format_{io::validate_output_path(context, "csv_sink", path_)},
          output_{context, format_.compression},
          table_{context, options} {}

    void start() { output_.open(path_); }

    void process(const Batch& batch) {
        table_.add_batch(batch);
        if (!output_.is_live() || !table_.has_rows(batch)) return;
        begin_rows();
        table_.visit_rows(batch, [&](const tabular::FlatRow& row) { write_row(row); });
        output_.flush();
    }

    void finish() {
        begin_rows();
        table_.visit_buffered_rows([&](const tabular::FlatRow& row) { write_row(row); });
        output_.flush();
    }

    void state(Archive& archive) { archive(table_); }

private:
    void begin_rows() {
        if (row_writer_) return;
        const bool is_resumed = table_.is_frozen();
        row_writer_.emplace(table_.freeze_columns(), format_.extension == ".tsv" ? '\t' : ',');
        if (!is_resumed) row_writer_->write_header(output_.get_buffer());
    }

    void write_row(const tabular::FlatRow& row) {
        row_writer_->write_row(output_.get_buffer(), row);
        output_.end_row();
    }

    std::string path_;
    io::OutputFormat format_;
    SinkOutput output_;
    tabular::FlatTable table_;
    std::optional<CsvRowWriter> row_writer_;
};

}  // namespace

Component make_csv_sink() {
    return stage<CsvSink>("csv_sink", "Writes rows of any type as CSV; a log with a row per event");
}

}  // namespace knockon::files
