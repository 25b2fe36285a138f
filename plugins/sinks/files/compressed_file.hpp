// An output file that is optionally compressed.
#pragma once

#include <memory>

#include "io/output_path.hpp"

namespace knockon::files {

/// Compresses one gzip member or zstd frame incrementally.
class Compressor {
public:
    virtual ~Compressor() = default;

    /// Writes the compressed bytes that are available so far to `file`.
    virtual void compress(std::string_view chunk, bool is_last, const File& file) = 0;
};

class CompressedFile final {
public:
    CompressedFile() = default;

    /// `file` is valid after `end_frame`, even if nothing was written.
    CompressedFile(File file, io::Compression compression);

    void write(std::string_view bytes);

    /// Writes all pending bytes. A later `write` begins another frame.
    void end_frame();

private:
    File file_;
    io::Compression compression_ = io::Compression::none;
    std::unique_ptr<Compressor> compressor_;
};

}  // namespace knockon::files
