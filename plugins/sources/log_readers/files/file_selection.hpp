// Selects the logs among the files of a directory, the entries of an archive or the sheets of a
// workbook.
#pragma once

#include <knockon/context.hpp>
#include <span>
#include <string>
#include <vector>

namespace knockon::log_readers {

/// The indices of the `names` with the extension of a log, or of all if none has one. Excludes
/// hidden files and the metadata of macOS, Office and Spark.
std::vector<std::size_t> find_log_names(std::span<const std::string> names);

/// The index of the name that equals `pattern`, or else of those that match it as a shell pattern.
std::vector<std::size_t> find_matching_names(std::span<const std::string> names,
                                             const std::string& pattern);

/// Formats the `names` at `indices` for a message.
std::string quote_selected_names(std::span<const std::string> names,
                                 std::span<const std::size_t> indices);

/// Notes the `names` in `container` that are not at the ascending `indices`, if there are any.
void note_unselected_names(Context context, std::string_view container,
                           std::span<const std::string> names,
                           std::span<const std::size_t> indices);

/// Replaces each directory by its logs, in natural order of name. Throws if a file would be read
/// twice, or if there is none.
std::vector<std::string> expand_directories(std::span<const std::string> paths, Context context);

}  // namespace knockon::log_readers
