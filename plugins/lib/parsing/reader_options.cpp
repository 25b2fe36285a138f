#include "parsing/reader_options.hpp"

#include <fmt/format.h>

#include "parsing/reader_context.hpp"
#include "parsing/rows/column_selection.hpp"
#include "time/time_parser.hpp"

namespace knockon::parsing {

void ReaderOptions::declare(OptionList& list) {
    list.add("path", path, "The log, plain or gzip; \"-\" is standard input")
        .input_file()
        .required();
    declare_event_options(list);
    list.add("encoding", encoding, "Text encoding other than UTF-8, such as windows-1252");
    list.add("delimiter", delimiter,
             "CSV only: one character, or \"tab\"; comma, semicolon, tab and pipe are detected");
}

void ReaderOptions::declare_event_options(OptionList& list) {
    list.add("case", case_columns,
             "Column or attribute with the case id, if it is not detected; up to 4 columns are "
             "joined with +");
    list.add("activity", activity, "Column or attribute with the activity, or an XES classifier");
    list.add(
        "timestamp", timestamp,
        "Column or attribute with the time at which an event ended; \"none\" keeps file order");
    list.add("start_timestamp", start_timestamp, "Column or attribute with the time it started");
    list.add("resource", resource, "Column or attribute with the resource that executed the event");
    list.add("lifecycle", lifecycle, "Column or attribute with values such as start and complete");
    list.add("timestamp_format", timestamp_format,
             "Pattern of the times, such as \"%d/%m/%Y %H:%M\", \"%s\" or \"excel\"; common "
             "formats are detected");
    list.add("timezone", timezone, "IANA zone of times without an offset, such as Europe/Berlin");
    list.add("locale", locale,
             "Language of month names, such as pl; common languages are detected");
    list.add("on_bad_row", on_bad_row, {"fail", "skip"},
             "Whether an invalid event fails the run, or is skipped and counted");
}

void ReaderOptions::check() const {
    if (case_columns.size() > case_roles.size() ||
        (case_columns.size() > 1 && std::ranges::contains(case_columns, ""))) {
        throw OptionError{"case", fmt::format("a case id has up to {} columns, each with a name",
                                              case_roles.size())};
    }
    try {
        time::TimeParser{timestamp_format};
    } catch (const std::invalid_argument& error) {
        throw OptionError{"timestamp_format", error.what()};
    }
    try {
        time::TimeZone{timezone};
    } catch (const std::invalid_argument& error) {
        throw OptionError{"timezone", error.what()};
    }
    parse_delimiter();
}

std::string ReaderOptions::get_case_name() const {
    return fmt::to_string(fmt::join(case_columns, "+"));
}

bool ReaderOptions::ignores_times(const Wanted& wanted) const {
    if (timestamp != no_timestamp) return false;
    if (!requires_times(wanted)) return true;
    throw OptionError{"timestamp", "this pipeline needs times; name their column or attribute"};
}

std::optional<char> ReaderOptions::parse_delimiter() const {
    if (delimiter.empty()) return std::nullopt;
    if (delimiter == "tab" || delimiter == "\\t") return '\t';
    if (delimiter.size() > 1 || delimiter.find_first_of("\"\r\n") == 0) {
        throw OptionError{"delimiter",
                          "the delimiter must be \"tab\", or one ASCII character other "
                          "than a quote or a line break"};
    }
    return delimiter.front();
}

}  // namespace knockon::parsing
