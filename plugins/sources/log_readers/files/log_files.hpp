// Opens the files of a log one at a time, and converts each to XES, CSV, JSON Lines or
// record batches.
#pragma once

#include <generator>

#include "files/file_options.hpp"
#include "record_batches/record_batch_stream.hpp"

namespace knockon::log_readers {

/// Unread text in UTF-8; XES may still declare another encoding.
struct LogFile {
    std::unique_ptr<io::Input> input;
    parsing::LogFormat format = parsing::LogFormat::csv;
    /// Whether the log has other files, entries or sheets.
    bool has_siblings = false;
    /// If set, the events are read from it instead of `input`.
    std::optional<RecordBatchTable> table;
};

class LogFiles final {
public:
    /// `options` outlives this object. Opens the first file.
    LogFiles(const FileOptions& options, Context context);

    LogFile& get_current() { return *current_; }

    /// Closes the current file and opens the next. Returns false after the last.
    bool advance();

    /// The fraction of all files that has been read; nullopt for a pipe.
    std::optional<double> get_progress() const;

private:
    using Generator = std::generator<LogFile&>;

    Generator open_paths();
    Generator open_archive(io::Input& input, bool is_nested);
    Generator open_input(std::unique_ptr<io::Input> input, bool is_nested);
    Generator open_text(std::unique_ptr<io::Input> input);

    const FileOptions& options_;
    Context context_;
    std::vector<std::string> paths_;
    std::size_t path_index_ = 0;
    bool has_several_files_;
    Generator files_;
    std::ranges::iterator_t<Generator> current_;
};

}  // namespace knockon::log_readers
