// Converts XES to rows, so that its cases can continue in other files.
#pragma once

#include <knockon/context.hpp>

#include "io/generated_input.hpp"
#include "parsing/reader_options.hpp"

namespace knockon::log_readers::xes {

/// Decodes `input` as its XML declaration states, unless it has a byte order mark.
io::Input& apply_declared_encoding(io::Input& input);

/// Line N is event N, with its trace's attributes as `case:KEY`. Omits the log's header, nested
/// attributes and empty traces. `input` and `options` outlive the result.
io::Chunks convert_to_jsonl(io::Input& input, const parsing::ReaderOptions& options,
                            Context context);

}  // namespace knockon::log_readers::xes
