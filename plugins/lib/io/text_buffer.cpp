#include "io/text_buffer.hpp"

#include <fmt/compile.h>

#include <charconv>

namespace knockon::io {
namespace {

constexpr std::size_t max_number_size = 32;

}  // namespace

void TextBuffer::append_integer(std::int64_t number) {
    char* const start = reserve_tail(max_number_size);
    set_end(std::to_chars(start, start + max_number_size, number).ptr);
}

void TextBuffer::append_number(double number) {
    set_end(fmt::format_to(reserve_tail(max_number_size), FMT_COMPILE("{}"), number));
}

void TextBuffer::grow_capacity(std::size_t byte_count) {
    bytes_.resize(2 * (size_ + byte_count));
}

void EncodedSymbolCache::encode_symbol(Symbol symbol) {
    if (symbol.id() >= encoded_.size()) encoded_.resize(symbol.id() + 1);
    TextBuffer text;
    encode_(text, symbol.text());
    encoded_[symbol.id()] = text.get_view();
}

}  // namespace knockon::io
