// The interface between the reader stages and the format implementations.
#pragma once

#include <knockon/context.hpp>
#include <memory>

#include "files/log_files.hpp"

namespace knockon::log_readers {

/// An open log, which emits batches of `types::log()`.
class LogSource {
public:
    virtual ~LogSource() = default;

    /// Does a bounded amount of work. Returns false at end of input.
    virtual bool pull() = 0;
};

/// `input` is unread, and `options` outlives the source.
std::unique_ptr<LogSource> open_xes(std::unique_ptr<io::Input> input,
                                    const parsing::ReaderOptions& options, Context context);

/// Reads the current file and all later ones, which are CSV or JSON Lines. `files` and `options`
/// outlive the source.
std::unique_ptr<LogSource> open_rows(LogFiles& files, const parsing::ReaderOptions& options,
                                     Context context);

/// Whether the start of `input` has columns for the case and the activity. Consumes nothing.
bool has_log_columns(io::Input& input, parsing::LogFormat format,
                     const parsing::ReaderOptions& options);

}  // namespace knockon::log_readers
