// The Arrow C stream interface, which passes record batches between libraries without linking them.
// https://arrow.apache.org/docs/format/CStreamInterface.html specifies the structs and their
// guards.
#pragma once

#include <knockon/abi.h>

#include <cstdint>

extern "C" {

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char* format;
    const char* name;
    const char* metadata;
    int64_t flags;
    int64_t n_children;
    ArrowSchema** children;
    ArrowSchema* dictionary;
    void (*release)(ArrowSchema*);
    void* private_data;
};

struct ArrowArray {
    int64_t length;
    int64_t null_count;
    int64_t offset;
    int64_t n_buffers;
    int64_t n_children;
    const void** buffers;
    ArrowArray** children;
    ArrowArray* dictionary;
    void (*release)(ArrowArray*);
    void* private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(ArrowArrayStream*, ArrowSchema* out);
    int (*get_next)(ArrowArrayStream*, ArrowArray* out);
    const char* (*get_last_error)(ArrowArrayStream*);
    void (*release)(ArrowArrayStream*);
    void* private_data;
};

#endif
}

namespace knockon::io {

/// Selects a part of a table.
struct TableProjection {
    /// Ascending indices of top-level columns. Null selects all.
    const int* columns = nullptr;
    std::size_t column_count = 0;
    /// The preferred number of rows in a record batch.
    std::size_t batch_rows = 0;
};

/// The methods of a component of the kind "table_decoder".
struct TableDecoderMethods {
    std::size_t size;
    /// Decodes the regular file at `path` as validated record batches. Messages call it `name`.
    /// `stream` may outlive the component.
    KnockonStatus (*open_stream)(void* self, const char* path, const char* name,
                                 const TableProjection* projection, ArrowArrayStream* stream);
};

}  // namespace knockon::io
