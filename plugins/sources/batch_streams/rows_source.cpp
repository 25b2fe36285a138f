#include <knockon/stage.hpp>

#include "io/file_reader.hpp"
#include "json_table_reader.hpp"

namespace knockon::batch_streams {
namespace {

class RowsSource final {
public:
    struct Options {
        std::string data_type;
        std::optional<std::string> rows;
        std::optional<std::string> path;
        std::optional<std::string> header;

        void declare(OptionList& list) {
            list.add("data_type", data_type, "The type of the rows, such as \"outliers\"")
                .required();
            list.add("rows", rows, "The rows as JSON text: one array, or one object per line");
            list.add("path", path, "A JSON file in the same format as `rows`").input_file();
            list.add("header", header, "The row of the type's header table, as a JSON object");
        }
    };

    static void ports(Ports& ports) { ports.output("rows", any_type, "The parsed rows"); }

    RowsSource(const Options& options, Context context) : options_{options}, context_{context} {
        if (options.rows.has_value() == options.path.has_value()) {
            throw OptionError{"rows", "set either \"rows\" or \"path\""};
        }
        context.set_output_type(0, options.data_type);
    }

    void start() {
        if (options_.rows) {
            reader_.emplace("the option \"rows\"", *options_.rows);
        } else {
            input_.emplace(*options_.path);
            reader_.emplace(input_->get_name(),
                            [this](std::string& chunk) { input_->read(chunk, chunk_size); });
        }
        builder_.emplace(context_.output_type());
        for (std::size_t row = 0; row < emitted_row_count_ && reader_->read_row(*builder_); ++row) {
            builder_->clear();
        }
        if (options_.header && emitted_row_count_ == 0) read_header();
    }

    bool pull() {
        bool has_more = true;
        while (has_more && builder_->size() < context_.batch_rows())
            has_more = reader_->read_row(*builder_);
        emitted_row_count_ += builder_->size();
        context_.emit(*builder_);
        return has_more;
    }

    void state(Archive& archive) { archive(emitted_row_count_); }

private:
    static constexpr std::size_t chunk_size = 64 << 10;

    void read_header() {
        const auto tables = tables_of(builder_->type());
        const auto header = std::ranges::find(tables, KNOCKON_HEADER, &KnockonTableSpec::parent);
        if (header == tables.end()) throw OptionError{"header", "this type has no header table"};
        JsonTableReader reader{"the option \"header\"", *options_.header};
        reader.read_row(*builder_, header - tables.begin());
    }

    const Options& options_;
    Context context_;
    std::optional<io::FileReader> input_;
    std::optional<JsonTableReader> reader_;
    std::optional<BatchBuilder> builder_;
    std::size_t emitted_row_count_ = 0;
};

}  // namespace

Component make_rows_source() {
    return stage<RowsSource>("rows_source",
                             "Reads rows of any type from JSON in json_sink's format");
}

}  // namespace knockon::batch_streams
