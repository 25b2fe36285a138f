// Splits streamed JSON text into rows, so that only one row is in memory at a time.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

namespace knockon::batch_streams {

struct JsonSyntaxError final : std::runtime_error {
    using runtime_error::runtime_error;
};

/// The input is an array of objects or a sequence of objects. Object contents are not validated.
class JsonSplitter final {
public:
    /// Replaces its argument with the next chunk, which is empty only at the end of the input.
    using ChunkReader = std::function<void(std::string&)>;

    explicit JsonSplitter(ChunkReader read_chunk) : read_chunk_{std::move(read_chunk)} {}

    /// Stores the next object's text in `object`; returns false at the end of the input. Throws
    /// JsonSyntaxError, or std::runtime_error if a row is not an object.
    bool read_object(std::string& object);

private:
    enum class State { start, in_array, in_lines, end };

    bool read_next_chunk();
    /// Skips white space and returns the next character without consuming it.
    std::optional<char> peek_token();
    bool consume_token(char expected);
    /// Consumes the delimiter before a row. Returns whether a row must follow.
    bool advance_to_row();
    void extract_object(std::string& object);

    ChunkReader read_chunk_;
    std::string chunk_;
    std::size_t offset_ = 0;
    State state_ = State::start;
};

}  // namespace knockon::batch_streams
