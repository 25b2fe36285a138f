// Parsers for durations and byte sizes.
#pragma once

#include <knockon/values.hpp>
#include <optional>

namespace knockon::host {

/// "7d", "1.5h", "1d 12h", "250ms", "2 weeks", or "0".
std::optional<Duration> parse_duration(std::string_view text);

/// "512M", "2GB", "1.5GiB", in powers of 1024; a bare number counts bytes.
std::optional<std::size_t> parse_bytes(std::string_view text);

}  // namespace knockon::host
