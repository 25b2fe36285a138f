// Owns the structs of the Arrow C stream interface.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "io/arrow_stream.hpp"

namespace knockon::log_readers {

/// Null at the end of a stream. Its children are the columns.
using RecordBatch = std::shared_ptr<const ArrowArray>;

/// A table that can be read several times, from a file or from memory.
struct RecordBatchTable {
    std::string name;
    std::function<void(const io::TableProjection&, ArrowArrayStream* stream)> open_stream;
};

class RecordBatchStream final {
public:
    RecordBatchStream(const RecordBatchTable& table, const io::TableProjection& projection);

    std::span<const ArrowSchema* const> get_columns() const {
        return {schema_->children, static_cast<std::size_t>(schema_->n_children)};
    }

    /// Skips empty batches.
    RecordBatch read_batch();

private:
    void check_result(int error_code) const;

    std::string name_;
    std::shared_ptr<ArrowArrayStream> stream_;
    std::shared_ptr<ArrowSchema> schema_;
};

}  // namespace knockon::log_readers
