// Parses JSON objects into rows of any data type: the inverse of io/json_row_writer.hpp.
#pragma once

#include <knockon/builder.hpp>
#include <memory>

#include "json_splitter.hpp"

namespace knockon::batch_streams {

/// Declared columns have their declared type. Other columns' types are inferred from their values;
/// a string in json_sink's time format is a time.
class JsonTableReader final {
public:
    /// `name` identifies the input in error messages.
    JsonTableReader(std::string name, JsonSplitter::ChunkReader read_chunk);
    JsonTableReader(std::string name, std::string json);
    ~JsonTableReader();

    /// Appends the next object as a row of `table`; returns false at the end of the input. Throws
    /// if the object does not match the table's schema.
    bool read_row(BatchBuilder& out, std::size_t table = 0);

private:
    struct Parser;

    std::string source_name_;
    JsonSplitter splitter_;
    std::unique_ptr<Parser> parser_;
    std::string object_;
    std::size_t row_count_ = 0;
};

}  // namespace knockon::batch_streams
