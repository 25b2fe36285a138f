#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>

namespace knockon::host {

/// Returns the message for a pipeline file `text` that is not TOML: the parser's description, or
/// the cause and its fix if an editor, a shell or a word processor is known to produce the error.
std::string describe_syntax_error(std::string_view text, const toml::parse_error& error);

}  // namespace knockon::host
