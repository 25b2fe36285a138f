#include "io/utf8.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>

namespace knockon::io {

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
    if (simdjson::validate_utf8(text)) return std::nullopt;

    // simdjson reports no offset, so validate again one character at a time.
    std::size_t offset = 0;
    while (offset < text.size()) {
        const auto length = std::max(1, std::countl_one(static_cast<unsigned char>(text[offset])));
        if (!simdjson::validate_utf8(text.substr(offset, length))) break;
        offset += length;
    }
    return offset;
}

std::string format_invalid_utf8_error(char byte) {
    return fmt::format(
        "the byte 0x{:02X} is not UTF-8; specify the file's encoding, such as --set "
        "log.encoding=windows-1252",
        static_cast<unsigned char>(byte));
}

}  // namespace knockon::io
