// A file, a pipe or standard input, plain or compressed, as a stream of UTF-8 bytes.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace knockon::io {

class ByteStream;
class FileReader;
class PeekableStream;

/// Decompressed or converted data may have 64 MiB plus `max_ratio` times the size of the file.
struct ExpansionLimit {
    double max_ratio = 200;
};

/// gzip, bzip2, xz and zstd are detected by their magic bytes. UTF-8 input is not validated here:
/// the parsers do that per block, in parallel (utf8.hpp). Failures throw `std::runtime_error` with
/// a message that names the input.
class Input final {
public:
    /// Opens `path` and calls `decode_text`; "-" is standard input.
    explicit Input(const std::string& path, const std::string& encoding = {});

    /// Opens `path` as bytes, which may be an archive or another binary format.
    Input(const std::string& path, ExpansionLimit limit);

    /// Bytes that derive from `container`, such as an entry of an archive. They share its limit of
    /// expansion and its progress. `container` outlives this input.
    Input(std::unique_ptr<ByteStream> source, std::string name, const Input& container);

    ~Input();

    /// The path, or "standard input".
    const std::string& get_name() const { return name_; }

    /// Decodes the unread input as its byte order mark states, or else from `encoding`, a name that
    /// iconv knows; empty is UTF-8. Throws for a known binary format.
    void decode_text(const std::string& encoding);

    /// Throws if `expanded_bytes` of data that derives from this input exceed the limit.
    void check_expansion(std::uint64_t expanded_bytes) const;

    /// Returns the number of bytes read, which is less than `buffer.size()` only at end of input.
    std::size_t read(std::span<char> buffer);

    /// Blocks only until one byte is available. Returns 0 at end of input.
    std::size_t read_some(std::span<char> buffer);

    /// Whether the descriptor has data or has ended within `timeout`. Ignores buffered text.
    bool wait_until_readable(std::chrono::milliseconds timeout) const;

    bool is_regular_file() const;

    /// Returns up to `size` bytes without consuming them. The view is valid until the next call.
    std::string_view peek(std::size_t size);

    /// Decodes the unread input from `encoding`, for a file that declares its own encoding.
    void convert_from(const std::string& encoding);

    /// Whether the text began with a byte order mark.
    bool has_byte_order_mark() const { return has_byte_order_mark_; }

    /// The text's size in bytes, if the input is an uncompressed regular file in UTF-8.
    std::optional<std::uint64_t> get_plain_size() const;

    /// The descriptor, if the input is an entire uncompressed regular file.
    std::optional<int> get_plain_descriptor() const;

    /// Like `read`, starting at `offset` in the text. Requires `get_plain_size()`. Thread-safe.
    std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;

    /// The fraction of the file read so far; nullopt for a pipe. Thread-safe.
    std::optional<double> get_progress() const;

private:
    void add_layer(std::unique_ptr<ByteStream> layer);
    void add_decompressor();
    void add_expansion_check();
    void skip_byte_order_mark();

    std::string name_;
    ExpansionLimit limit_;
    std::unique_ptr<PeekableStream> stream_;
    FileReader* file_ = nullptr;  // the innermost layer of stream_, or of the container's
    bool plain_ = true;
    bool has_byte_order_mark_ = false;
    std::size_t bom_size_ = 0;
};

}  // namespace knockon::io
