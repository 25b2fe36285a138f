// Parses a byte range of XES that starts at an item boundary.
#pragma once

#include <span>

#include "xes/fragment.hpp"
#include "xes/value_parser.hpp"

namespace knockon::log_readers::xes {

/// Fills `fragment` with the complete items at the start of `text`. `text` lies in
/// `fragment.buffer` and is followed by at least xml::padding bytes. The buffer is restored before
/// returning.
void parse_fragment(std::span<char> text, const KeyFilter& key_filter, ValueParser& values,
                    Fragment& fragment);

}  // namespace knockon::log_readers::xes
