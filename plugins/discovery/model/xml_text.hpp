// XML helpers for the PTML and PNML writers.
#pragma once

#include <fmt/core.h>

#include "event_log/xes_format.hpp"

namespace knockon::discovery {

inline constexpr std::string_view xml_declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

inline std::string escape_xml(std::string_view text) {
    std::string result;
    event_log::xes::append_escaped(result, text);
    return result;
}

/// ProM accepts only UUIDs as ids. These are sequential, so that the output is reproducible.
inline std::string make_uuid(std::size_t number) {
    return fmt::format("00000000-0000-4000-8000-{:012x}", number);
}

}  // namespace knockon::discovery
