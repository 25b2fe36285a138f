// Buffered output file of a sink that writes rows sequentially.
#pragma once

#include <knockon/stage.hpp>

#include "compressed_file.hpp"
#include "io/text_buffer.hpp"

namespace knockon::files {

/// In a live run, the file is appended to after each batch. Otherwise it is written in large
/// blocks, and published atomically when the run succeeds.
class SinkOutput final {
public:
    explicit SinkOutput(Context context, io::Compression compression = io::Compression::none)
        : context_{context}, is_live_{context.is_live()}, compression_{compression} {
        if (compression == io::Compression::none) return;
        context.need_whole_input("give it a path without .gz or .zst");
    }

    void open(const std::string& path) {
        file_ = {context_.open_file(path, is_live_ ? WriteMode::append : WriteMode::whole),
                 compression_};
    }

    bool is_live() const { return is_live_; }
    io::TextBuffer& get_buffer() { return buffer_; }

    void end_row() {
        if (buffer_.size() >= flush_threshold) write_buffer();
    }

    void end_batch() {
        if (is_live_) flush();
    }

    void flush() {
        write_buffer();
        file_.end_frame();
    }

private:
    static constexpr std::size_t flush_threshold = 256 << 10;

    void write_buffer() {
        file_.write(buffer_.get_view());
        buffer_.clear();
    }

    Context context_;
    bool is_live_;
    io::Compression compression_;
    CompressedFile file_;
    io::TextBuffer buffer_;
};

}  // namespace knockon::files
