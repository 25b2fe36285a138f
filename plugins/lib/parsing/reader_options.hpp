// The options that all readers of logs share.
#pragma once

#include <knockon/context.hpp>
#include <knockon/options.hpp>
#include <string>
#include <vector>

namespace knockon::parsing {

enum class OnBadRow { fail, skip };

/// The value of the option `timestamp` that disables all time columns.
inline constexpr std::string_view no_timestamp = "none";

/// An empty string selects automatic detection.
struct ReaderOptions {
    std::string path;
    /// Several columns form a composite id.
    std::vector<std::string> case_columns;
    std::string activity;
    std::string timestamp;
    std::string start_timestamp;
    std::string resource;
    std::string lifecycle;
    std::string timestamp_format;
    std::string timezone = "UTC";
    std::string locale;
    std::string encoding;
    std::string delimiter;
    OnBadRow on_bad_row = OnBadRow::fail;

    void declare(OptionList& list);

    /// Declares only the options that also apply to sources other than files.
    void declare_event_options(OptionList& list);

    /// Throws OptionError for an invalid value. Does not access the input.
    void check() const;

    /// The names in `case_columns`, joined with "+".
    std::string get_case_name() const;

    /// Whether `timestamp` is `no_timestamp`. Throws OptionError if so and a stage needs times.
    bool ignores_times(const Wanted& wanted) const;

    /// Returns nullopt if the delimiter is to be detected.
    std::optional<char> parse_delimiter() const;
};

}  // namespace knockon::parsing
