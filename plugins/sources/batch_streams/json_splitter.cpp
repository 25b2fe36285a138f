#include "json_splitter.hpp"

#include <utility>

namespace knockon::batch_streams {
namespace {

/// Tracks brace depth and string state to find the end of an object.
class BraceCounter final {
public:
    bool is_object_closed_by(char c) {
        if (std::exchange(escaped_, false)) return false;
        if (c == '"') in_string_ = !in_string_;
        if (in_string_) {
            escaped_ = c == '\\';
            return false;
        }
        if (c == '{') ++depth_;
        return c == '}' && --depth_ == 0;
    }

private:
    std::size_t depth_ = 0;
    bool in_string_ = false;
    bool escaped_ = false;
};

}  // namespace

bool JsonSplitter::read_next_chunk() {
    read_chunk_(chunk_);
    offset_ = 0;
    return !chunk_.empty();
}

std::optional<char> JsonSplitter::peek_token() {
    while ((offset_ = chunk_.find_first_not_of(" \t\r\n", offset_)) == std::string::npos) {
        if (!read_next_chunk()) return std::nullopt;
    }
    return chunk_[offset_];
}

bool JsonSplitter::consume_token(char expected) {
    if (peek_token() != expected) return false;
    ++offset_;
    return true;
}

bool JsonSplitter::advance_to_row() {
    if (state_ == State::end) return false;
    const bool is_first = state_ == State::start;
    if (is_first) state_ = consume_token('[') ? State::in_array : State::in_lines;
    if (!is_first && consume_token(',')) return true;
    if (state_ == State::in_lines) return peek_token().has_value();
    if (consume_token(']')) {
        if (peek_token()) throw JsonSyntaxError{"unexpected text after the array"};
        return false;
    }
    if (!is_first) throw JsonSyntaxError{"expected \",\" or \"]\" after a row"};
    return true;
}

void JsonSplitter::extract_object(std::string& object) {
    object.clear();
    BraceCounter braces;
    do {
        for (std::size_t end = offset_; end < chunk_.size();) {
            if (!braces.is_object_closed_by(chunk_[end++])) continue;
            object.append(chunk_, offset_, end - offset_);
            offset_ = end;
            return;
        }
        object.append(chunk_, offset_);
    } while (read_next_chunk());
    throw JsonSyntaxError{"unexpected end of input inside the row"};
}

bool JsonSplitter::read_object(std::string& object) {
    if (!advance_to_row()) {
        state_ = State::end;
        return false;
    }
    if (!peek_token()) throw JsonSyntaxError{"unexpected end of input; expected a row"};
    if (peek_token() != '{') throw std::runtime_error{"a row must be a JSON object"};
    extract_object(object);
    return true;
}

}  // namespace knockon::batch_streams
