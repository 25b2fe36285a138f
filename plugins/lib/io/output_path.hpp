// Ensures that the extension of an output file names the format that the file has.
#pragma once

#include <knockon/context.hpp>
#include <string>

namespace knockon::io {

enum class Compression { none, gzip, zstd };

struct OutputFormat {
    /// In lower case, without the compression suffix: ".csv" for "Log.CSV.gz". May be empty.
    std::string extension;
    Compression compression = Compression::none;
};

/// Throws OptionError for the option `path` if it names a format or a compression that the
/// component `sink` does not write. An unknown extension, such as ".txt", is accepted.
OutputFormat validate_output_path(const Context& context, std::string_view sink,
                                  const std::string& path);

}  // namespace knockon::io
