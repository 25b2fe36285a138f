#include "io/byte_stream.hpp"

namespace knockon::io {

std::size_t ByteStream::read_fully(std::span<char> buffer) {
    std::size_t filled = 0;
    while (filled < buffer.size()) {
        const auto count = read_some(buffer.subspan(filled));
        if (count == 0) break;
        filled += count;
    }
    return filled;
}

std::size_t PeekableStream::read_some(std::span<char> buffer) {
    if (peeked_.empty()) return source_->read_some(buffer);
    const auto count = peeked_.copy(buffer.data(), buffer.size());
    discard(count);
    return count;
}

std::string_view PeekableStream::peek(std::size_t size) {
    if (const auto filled = peeked_.size(); filled < size) {
        peeked_.resize(size);
        peeked_.resize(filled + source_->read_fully(std::span{peeked_}.subspan(filled)));
    }
    return std::string_view{peeked_}.substr(0, size);
}

}  // namespace knockon::io
