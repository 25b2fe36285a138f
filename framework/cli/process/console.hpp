// Messages and the progress bar on standard error. Thread-safe.
#pragma once

#include <cstdint>
#include <string_view>

namespace knockon::host::console {

enum class Verbosity { quiet, normal, verbose };

void set_verbosity(Verbosity verbosity);

void log_error(std::string_view text);
void log_warning(std::string_view text);
void log_info(std::string_view text);
void log_detail(std::string_view text);

/// Draws a bar if stderr is a terminal, after the first 400 ms. `total` is 0 if unknown.
void show_progress(std::string_view label, std::uint64_t done, std::uint64_t total);
void clear_progress();

/// Throws std::system_error if this or an earlier write to standard output has failed.
void flush_standard_output();

}  // namespace knockon::host::console
