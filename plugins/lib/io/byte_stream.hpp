// The stream layers that `Input` composes.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace knockon::io {

class ByteStream {
public:
    ByteStream() = default;
    ByteStream(const ByteStream&) = delete;
    ByteStream& operator=(const ByteStream&) = delete;
    virtual ~ByteStream() = default;

    /// Blocks until at least one byte is available. Returns 0 on every call at end of input.
    virtual std::size_t read_some(std::span<char> buffer) = 0;

    /// Returns the number of bytes read, which is less than `buffer.size()` only at end of input.
    std::size_t read_fully(std::span<char> buffer);
};

/// Buffers a stream's next bytes so that they can be inspected without being consumed.
class PeekableStream final : public ByteStream {
public:
    explicit PeekableStream(std::unique_ptr<ByteStream> source) : source_{std::move(source)} {}

    std::size_t read_some(std::span<char> buffer) override;
    std::string_view peek(std::size_t size);

    /// Consumes up to `size` of the bytes already peeked at.
    void discard(std::size_t size) { peeked_.erase(0, size); }

private:
    std::unique_ptr<ByteStream> source_;
    std::string peeked_;
};

/// Decompresses gzip with one or more members. `name` appears in error messages.
std::unique_ptr<ByteStream> make_gzip_decoder(std::unique_ptr<ByteStream> source, std::string name);

/// Decompresses bzip2, xz or zstd. `name` and `format` appear in error messages.
std::unique_ptr<ByteStream> make_decompressor(std::unique_ptr<ByteStream> source, std::string name,
                                              std::string_view format);

/// Converts from `encoding` to UTF-8. `name` appears in error messages.
std::unique_ptr<ByteStream> make_utf8_converter(std::unique_ptr<ByteStream> source,
                                                std::string name, const std::string& encoding);

}  // namespace knockon::io
