// Opens a Parquet or Arrow IPC file through the arrow plugin.
#pragma once

#include <knockon/context.hpp>

#include "io/input.hpp"
#include "record_batches/record_batch_stream.hpp"

namespace knockon::log_readers {

/// Checks the magic bytes. Consumes nothing.
bool is_table_file(io::Input& input);

/// `input` outlives the table. Throws, with installation instructions, if the plugin is missing.
RecordBatchTable open_table_file(io::Input& input, Context context);

}  // namespace knockon::log_readers
