#include "record_batches/record_batch_stream.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace knockon::log_readers {
namespace {

template <class ArrowStruct>
std::shared_ptr<ArrowStruct> make_released_struct() {
    return {new ArrowStruct{}, [](ArrowStruct* value) {
                if (value->release != nullptr) value->release(value);
                delete value;
            }};
}

}  // namespace

RecordBatchStream::RecordBatchStream(const RecordBatchTable& table,
                                     const io::TableProjection& projection)
    : name_{table.name},
      stream_{make_released_struct<ArrowArrayStream>()},
      schema_{make_released_struct<ArrowSchema>()} {
    table.open_stream(projection, stream_.get());
    check_result(stream_->get_schema(stream_.get(), schema_.get()));
}

RecordBatch RecordBatchStream::read_batch() {
    while (true) {
        auto batch = make_released_struct<ArrowArray>();
        check_result(stream_->get_next(stream_.get(), batch.get()));
        if (batch->release == nullptr) return nullptr;
        if (batch->length > 0) return batch;
    }
}

void RecordBatchStream::check_result(int error_code) const {
    if (error_code == 0) return;
    const char* const message = stream_->get_last_error(stream_.get());
    throw std::runtime_error{fmt::format("{} is corrupt or truncated: {}", name_,
                                         message != nullptr ? message : "no details")};
}

}  // namespace knockon::log_readers
