#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/buffered.h>
#include <arrow/ipc/writer.h>
#include <arrow/table_builder.h>
#include <fmt/format.h>
#include <parquet/arrow/writer.h>

#include <knockon/stage.hpp>

#include "io/output_path.hpp"
#include "status.hpp"
#include "tabular/flat_table.hpp"
#include "time/time_text.hpp"

namespace knockon::arrow {
namespace {

class HostOutputStream final : public ::arrow::io::OutputStream {
public:
    explicit HostOutputStream(File file) : file_{file} {}

    using OutputStream::Write;

    ::arrow::Status Write(const void* bytes, std::int64_t size) override {
        try {
            file_.write({static_cast<const char*>(bytes), static_cast<std::size_t>(size)});
        } catch (const Aborted&) {
            return ::arrow::Status::IOError("the host has reported a write error");
        }
        position_ += size;
        return ::arrow::Status::OK();
    }

    ::arrow::Result<std::int64_t> Tell() const override { return position_; }
    ::arrow::Status Close() override { return ::arrow::Status::OK(); }
    bool closed() const override { return false; }

private:
    File file_;
    std::int64_t position_ = 0;
};

std::shared_ptr<::arrow::DataType> get_arrow_type(Type type) {
    switch (type) {
        case Type::integer: return ::arrow::int64();
        case Type::number: return ::arrow::float64();
        case Type::boolean: return ::arrow::boolean();
        case Type::time: return ::arrow::timestamp(::arrow::TimeUnit::MICRO, "UTC");
        default: return ::arrow::utf8();
    }
}

/// Appends a value to a column whose `type` is the common type of all its values.
struct ValueAppender {
    ::arrow::ArrayBuilder& builder;
    Type type;
    std::size_t& text_bytes;

    template <class Builder>
    void append(auto value) const {
        check_status(static_cast<Builder&>(builder).Append(value));
    }

    void operator()(Text text) const {
        text_bytes += text.view().size();
        append<::arrow::StringBuilder>(text.view());
    }

    void operator()(Symbol symbol) const { (*this)(Text{symbol.text()}); }

    void operator()(Time time) const {
        if (type == Type::text) return (*this)(Text{time::format_iso_time(time)});
        append<::arrow::TimestampBuilder>(time.time_since_epoch().count());
    }

    template <class Number>
    void operator()(Number number) const {
        switch (type) {
            case Type::integer: return append<::arrow::Int64Builder>(std::int64_t(number));
            case Type::number: return append<::arrow::DoubleBuilder>(double(number));
            case Type::boolean: return append<::arrow::BooleanBuilder>(bool(number));
            default: return (*this)(Text{fmt::to_string(number)});
        }
    }
};

/// Calls `writer.WriteRecordBatch` with all rows of `table`, then `writer.Close`.
void write_rows(tabular::FlatTable& table, std::span<const Type> types,
                const std::shared_ptr<::arrow::Schema>& schema, auto& writer) {
    constexpr std::size_t max_cells = 1 << 20;
    constexpr std::size_t max_text_bytes = 16 << 20;
    const auto builder =
        unwrap_result(::arrow::RecordBatchBuilder::Make(schema, ::arrow::system_memory_pool()));
    std::size_t cell_count = 0;
    std::size_t text_bytes = 0;
    const auto flush_batch = [&] {
        check_status(writer.WriteRecordBatch(*unwrap_result(builder->Flush())));
        cell_count = text_bytes = 0;
    };
    table.visit_buffered_rows([&](const tabular::FlatRow& row) {
        for (std::size_t column = 0; column < types.size(); ++column) {
            ::arrow::ArrayBuilder& values = *builder->GetField(static_cast<int>(column));
            if (!row.visit_value(column, ValueAppender{values, types[column], text_bytes})) {
                check_status(values.AppendNull());
            }
        }
        cell_count += types.size();
        if (cell_count >= max_cells || text_bytes >= max_text_bytes) flush_batch();
    });
    if (cell_count > 0) flush_batch();
    check_status(writer.Close());
}

class ParquetSink final {
public:
    struct Options : tabular::FlatTableOptions {
        std::string path;

        void declare(OptionList& list) {
            list.add("path", path,
                     "The file to write: an Arrow IPC file if it ends in .arrow, .feather or .ipc, "
                     "an IPC stream if in .arrows; \"-\" is standard output")
                .output_file()
                .required();
            FlatTableOptions::declare(list);
        }
    };

    static void ports(Ports& ports) { ports.input("rows", any_type, "Rows of any type"); }

    ParquetSink(const Options& options, Context context)
        : path_{options.path},
          extension_{io::validate_output_path(context, "parquet_sink", path_).extension},
          context_{context},
          table_{context, options} {
        context.need_whole_input("use csv_sink or json_sink");
    }

    void start() { file_ = context_.open_file(path_); }
    void process(const Batch& batch) { table_.add_batch(batch); }

    void finish() {
        std::vector<Type> types;
        ::arrow::FieldVector fields;
        for (const tabular::FlatColumn& column : table_.freeze_columns()) {
            types.push_back(column.profile.get_common_type());
            fields.push_back(::arrow::field(column.header, get_arrow_type(types.back())));
        }
        const auto schema = ::arrow::schema(std::move(fields));
        ::arrow::MemoryPool* const pool = ::arrow::system_memory_pool();
        const auto output = unwrap_result(::arrow::io::BufferedOutputStream::Create(
            256 << 10, pool, std::make_shared<HostOutputStream>(file_)));
        if (extension_ == ".arrows") {
            write_rows(table_, types, schema,
                       *unwrap_result(::arrow::ipc::MakeStreamWriter(output, schema)));
        } else if (extension_ == ".arrow" || extension_ == ".feather" || extension_ == ".ipc") {
            write_rows(table_, types, schema,
                       *unwrap_result(::arrow::ipc::MakeFileWriter(output, schema)));
        } else {
            parquet::WriterProperties::Builder properties;
            properties.memory_pool(pool)->compression(parquet::Compression::SNAPPY);
            properties.max_row_group_length(1 << 18)->enable_page_checksum();
            write_rows(table_, types, schema,
                       *unwrap_result(parquet::arrow::FileWriter::Open(*schema, pool, output,
                                                                       properties.build())));
        }
        check_status(output->Close());
    }

private:
    std::string path_;
    std::string extension_;
    Context context_;
    tabular::FlatTable table_;
    File file_;
};

}  // namespace

Component make_parquet_sink() {
    return stage<ParquetSink>("parquet_sink", "Writes rows of any type as Parquet or Arrow IPC");
}

}  // namespace knockon::arrow
