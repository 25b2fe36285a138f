// Decodes Parquet and Arrow IPC files for log_reader.
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <fmt/core.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <knockon/context.hpp>
#include <knockon/plugin.hpp>
#include <numeric>

#include "io/arrow_stream.hpp"
#include "status.hpp"

namespace knockon::arrow {
namespace {

using RecordBatchPointer = std::shared_ptr<::arrow::RecordBatch>;

/// Arrow's decoders do not check that offsets, dictionary indices and UTF-8 are valid.
class ValidatingReader final : public ::arrow::RecordBatchReader {
public:
    /// Returns null at the end of the file.
    using ReadBatch = std::function<RecordBatchPointer()>;

    ValidatingReader(std::shared_ptr<::arrow::Schema> schema, ReadBatch read_batch)
        : schema_{std::move(schema)}, read_batch_{std::move(read_batch)} {}

    std::shared_ptr<::arrow::Schema> schema() const override { return schema_; }

    ::arrow::Status ReadNext(RecordBatchPointer* batch) override {
        try {
            *batch = read_batch_();
            return *batch ? (*batch)->ValidateFull() : ::arrow::Status::OK();
        } catch (const std::exception& error) {
            return ::arrow::Status::IOError(error.what());
        }
    }

private:
    std::shared_ptr<::arrow::Schema> schema_;
    ReadBatch read_batch_;
};

/// Decoding to dictionary indices saves copying the strings, but requires hashing each string of a
/// page that has fallen back to plain encoding, which follows a large dictionary.
bool has_small_dictionaries(const parquet::FileMetaData& metadata, int column) {
    constexpr std::int64_t max_dictionary_bytes = 16 << 10;
    for (int group = 0; group < metadata.num_row_groups(); ++group) {
        const auto chunk = metadata.RowGroup(group)->ColumnChunk(column);
        if (!chunk->has_dictionary_page() ||
            chunk->data_page_offset() - chunk->dictionary_page_offset() > max_dictionary_bytes) {
            return false;
        }
    }
    return true;
}

void append_leaf_columns(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
    if (field.is_leaf()) leaves.push_back(field.column_index);
    for (const auto& child : field.children) append_leaf_columns(child, leaves);
}

std::shared_ptr<ValidatingReader> open_parquet(const char* path,
                                               const io::TableProjection& projection) {
    ::arrow::MemoryPool* const pool = ::arrow::system_memory_pool();
    // Memory then depends on the size of a page, not on that of a row group.
    parquet::ReaderProperties page_properties{pool};
    page_properties.enable_buffered_stream();
    page_properties.set_page_checksum_verification(true);
    auto pages = parquet::ParquetFileReader::Open(
        unwrap_result(::arrow::io::ReadableFile::Open(path, pool)), page_properties);
    const auto metadata = pages->metadata();

    parquet::ArrowReaderProperties properties{false};
    properties.set_pre_buffer(false);
    properties.set_batch_size(static_cast<std::int64_t>(projection.batch_rows));
    // Nanoseconds would overflow for the years before 1677 and after 2262.
    properties.set_coerce_int96_timestamp_unit(::arrow::TimeUnit::MICRO);
    for (int column = 0; column < metadata->num_columns(); ++column) {
        const bool is_top_level = metadata->schema()->GetColumnRoot(column)->is_primitive();
        properties.set_read_dictionary(column,
                                       is_top_level && has_small_dictionaries(*metadata, column));
    }
    const std::shared_ptr file =
        unwrap_result(parquet::arrow::FileReader::Make(pool, std::move(pages), properties));

    std::vector<int> groups(metadata->num_row_groups());
    std::ranges::iota(groups, 0);
    std::vector<int> leaves;
    for (const int column : std::span{projection.columns, projection.column_count}) {
        append_leaf_columns(file->manifest().schema_fields.at(column), leaves);
    }
    const std::shared_ptr batches =
        unwrap_result(projection.columns != nullptr ? file->GetRecordBatchReader(groups, leaves)
                                                    : file->GetRecordBatchReader(groups));
    // `batches` refers to `file`, so it is destroyed first.
    return std::make_shared<ValidatingReader>(
        batches->schema(),
        [readers = std::pair{file, batches}] { return unwrap_result(readers.second->Next()); });
}

std::shared_ptr<ValidatingReader> open_ipc(const char* path, bool has_footer,
                                           const io::TableProjection& projection) {
    const auto file =
        unwrap_result(::arrow::io::MemoryMappedFile::Open(path, ::arrow::io::FileMode::READ));
    auto options = ::arrow::ipc::IpcReadOptions::Defaults();
    options.memory_pool = ::arrow::system_memory_pool();
    options.use_threads = false;
    options.included_fields.assign(projection.columns,
                                   projection.columns + projection.column_count);
    if (!has_footer) {
        const auto reader =
            unwrap_result(::arrow::ipc::RecordBatchStreamReader::Open(file, options));
        return std::make_shared<ValidatingReader>(
            reader->schema(), [reader] { return unwrap_result(reader->Next()); });
    }
    const auto reader = unwrap_result(::arrow::ipc::RecordBatchFileReader::Open(file, options));
    return std::make_shared<ValidatingReader>(reader->schema(), [reader, index = 0]() mutable {
        if (index == reader->num_record_batches()) return RecordBatchPointer{};
        return unwrap_result(reader->ReadRecordBatch(index++));
    });
}

std::shared_ptr<ValidatingReader> open_table(const char* path,
                                             const io::TableProjection& projection) {
    const auto file =
        unwrap_result(::arrow::io::ReadableFile::Open(path, ::arrow::system_memory_pool()));
    const std::string magic = unwrap_result(file->Read(4))->ToString();
    if (magic.starts_with("PAR")) return open_parquet(path, projection);
    return open_ipc(path, magic == "ARRO", projection);
}

struct ArrowDecoder {
    static void open_stream(const char* path, const char* name,
                            const io::TableProjection& projection, ArrowArrayStream* stream) {
        try {
            check_status(::arrow::ExportRecordBatchReader(open_table(path, projection), stream));
        } catch (const std::exception& error) {
            throw std::runtime_error{
                fmt::format("{} is corrupt, truncated or encrypted: {}", name, error.what())};
        }
    }
};

}  // namespace

Component make_arrow_decoder() {
    using Self = detail::Instance<ArrowDecoder, Context>;
    static const io::TableDecoderMethods methods{
        sizeof(methods), [](void* self, const char* path, const char* name,
                            const io::TableProjection* projection, ArrowArrayStream* stream) {
            return Self::call(self, [&](ArrowDecoder& /*decoder*/) {
                ArrowDecoder::open_stream(path, name, *projection, stream);
            });
        }};
    return Self::describe("arrow_decoder", "Decodes Parquet and Arrow IPC files for log_reader",
                          "table_decoder", &methods);
}

}  // namespace knockon::arrow
