#pragma once

#include <string>
#include <string_view>

namespace knockon::parsing {

enum class LogFormat { automatic, xes, csv, jsonl };

inline constexpr const char* format_help =
    "The log's format; \"auto\" detects it from the file extension, or else the first character";

/// Returns "log.csv" for "log.csv.gz".
std::string remove_compression_extension(std::string name);

/// Whether `name` has the extension of a log or an archive, compressed or not.
bool has_log_extension(std::string name);

/// Detects the format from the extension of `name`, or else from the first character of `start`.
LogFormat detect_log_format(std::string name, std::string_view start);

}  // namespace knockon::parsing
