// Checks that text is UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace knockon::io {

/// The offset of the first invalid byte. `text` must end at a character boundary.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);

/// The error message for an invalid `byte`, without the "FILE:LINE: " prefix.
std::string format_invalid_utf8_error(char byte);

}  // namespace knockon::io
