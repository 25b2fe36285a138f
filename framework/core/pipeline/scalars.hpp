// Parsing and documentation of scalar options.
#pragma once

#include <toml++/toml.h>

#include "loading/library.hpp"

namespace knockon::host {

/// Example: "a number above 0". For a list, describes one item.
std::string describe_accepted_values(const OptionInfo& option);

/// Returns a table with the default of `option`, which must have one, under "value".
toml::table parse_default(const OptionInfo& option);

/// Sets `value` and, for text kinds, `text`. Returns false if `node` is invalid for `option`.
bool read_scalar(const OptionInfo& option, const toml::node& node, KnockonValue& value,
                 std::string& text);

}  // namespace knockon::host
