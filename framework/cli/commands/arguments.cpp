#include "commands/arguments.hpp"

#include <fmt/core.h>

#include <boost/program_options.hpp>
#include <sstream>

#include "base/machine.hpp"
#include "base/units.hpp"
#include "process/console.hpp"

namespace knockon::host {
namespace {

namespace po = boost::program_options;

using StringList = std::vector<std::string>;

constexpr std::size_t min_memory_limit = 1 << 20;
constexpr std::size_t max_threads = 1024;
constexpr std::size_t max_batch_rows = 1 << 24;

/// Shorthands for `--set log.OPTION=…`.
constexpr std::pair<const char*, const char*> log_flags[] = {
    {"case", "log.case"},           {"activity", "log.activity"},
    {"timestamp", "log.timestamp"}, {"timestamp-format", "log.timestamp_format"},
    {"timezone", "log.timezone"},
};

po::options_description describe_flags() {
    const auto single_value = [](const char* name) {
        return po::value<std::string>()->value_name(name);
    };
    const auto repeated_value = [](const char* name) {
        return po::value<StringList>()->value_name(name);
    };
    po::options_description all{"Options", 100};
    auto add = all.add_options();
    add("output,o", single_value("DIR"), "the output directory (default: knockon-out)");
    add("set", repeated_value("STAGE.OPTION=VALUE"),
        "change an option; VALUE is TOML or a bare word");
    add("case", single_value("COLUMN"), "the log's column of case ids");
    add("activity", single_value("COLUMN"), "the log's column of activities");
    add("timestamp", single_value("COLUMN"), "the log's column of times");
    add("timestamp-format", single_value("FORMAT"),
        "how times are written, such as '%d/%m/%Y %H:%M'");
    add("timezone", single_value("ZONE"), "the zone of times without an offset (default: UTC)");
    add("no-pictures", "omit SVG and HTML sinks, and stages that only they use");
    add("anonymize", "use pseudonyms for case ids, resources and attribute values");
    add("plugin-dir", repeated_value("DIR"), "also load the plugins in DIR");
    add("threads", single_value("N"), "threads to use (default: one for each processor)");
    add("batch-size", single_value("N"), "maximum rows per batch (default: 4096)");
    add("memory-limit", single_value("SIZE"), "such as 2G (default: half of the usable memory)");
    add("checkpoint", single_value("FILE"), "save a live run's state in FILE, and resume from it");
    add("checkpoint-every", single_value("DURATION"),
        "wall time between checkpoints (default: 10s)");
    add("vary", repeated_value("STAGE.OPTION=A,B"), "for sweep: the values to try");
    add("kind", single_value("KIND"), "for new-plugin: stage, detector, rule or distance");
    add("time-limit", single_value("DURATION"),
        "for check-plugin: the timeout per check (default: 30s)");
    add("quiet,q", "omit the progress bar and the summary");
    add("verbose,v", "also print diagnostic details");
    add("help,h", "show this help");
    add("version", "show the version");
    return all;
}

class ParsedFlags final {
public:
    ParsedFlags(int argc, char** argv) {
        po::options_description all = describe_flags();
        all.add_options()("operand", po::value<StringList>());
        po::positional_options_description operands;
        operands.add("operand", -1);
        // A new flag could make an abbreviation ambiguous.
        const int style =
            po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
        try {
            store(po::command_line_parser{argc, argv}
                      .options(all)
                      .positional(operands)
                      .style(style)
                      .run(),
                  values_);
        } catch (const po::unknown_option& error) {
            StringList known;
            for (const auto& flag : all.options()) known.push_back("--" + flag->long_name());
            const std::string unknown_flag = error.get_option_name();
            const std::string hint =
                suggest_name(unknown_flag.substr(0, unknown_flag.find('=')), known);
            throw UsageError{fmt::format("there is no option {}{}", unknown_flag,
                                         hint.empty() ? "; see `knockon --help`" : hint)};
        } catch (const po::error& error) {
            throw UsageError{error.what()};
        }
    }

    bool has_flag(const char* name) const { return values_.count(name) > 0; }
    StringList get_values(const char* name) const {
        return has_flag(name) ? values_[name].as<StringList>() : StringList{};
    }

    std::optional<std::string> get_value(const char* name) const {
        return has_flag(name) ? std::optional{values_[name].as<std::string>()} : std::nullopt;
    }

    /// `parse` returns std::nullopt for an invalid value; `expected` describes the valid ones.
    template <class T, class Parse>
    T parse_flag(const char* name, T default_value, const std::string& expected,
                 Parse parse) const {
        const auto text = get_value(name);
        if (!text) return default_value;
        if (const std::optional<T> value = parse(*text)) return *value;
        throw UsageError{{fmt::format("--{} {}", name, *text)}, "this must be " + expected};
    }

    std::size_t parse_count(const char* name, std::size_t default_value,
                            std::size_t max_count) const {
        const auto parse = [&](const std::string& text) {
            std::size_t number = 0;
            const bool is_number = boost::conversion::try_lexical_convert(text, number);
            return is_number && number >= 1 && number <= max_count ? std::optional{number}
                                                                   : std::nullopt;
        };
        return parse_flag(name, default_value, fmt::format("an integer from 1 to {}", max_count),
                          parse);
    }

private:
    po::variables_map values_;
};

RunSettings make_run_settings(const ParsedFlags& parsed_flags) {
    RunSettings settings;
    settings.output_directory =
        parsed_flags.get_value("output").value_or(settings.output_directory);
    settings.threads = parsed_flags.parse_count("threads", count_usable_threads(), max_threads);
    settings.batch_rows =
        parsed_flags.parse_count("batch-size", settings.batch_rows, max_batch_rows);
    settings.memory_limit =
        parsed_flags.parse_flag("memory-limit", compute_usable_memory() / 2,
                                "a size of at least 1M, such as 2G", [](const std::string& text) {
                                    const auto bytes = parse_bytes(text);
                                    return bytes >= min_memory_limit ? bytes : std::nullopt;
                                });
    return settings;
}

}  // namespace

Arguments parse_arguments(int argc, char** argv) {
    const ParsedFlags parsed_flags{argc, argv};
    console::set_verbosity(parsed_flags.has_flag("verbose") ? console::Verbosity::verbose
                           : parsed_flags.has_flag("quiet") ? console::Verbosity::quiet
                                                            : console::Verbosity::normal);
    Arguments arguments;
    if (const StringList operand_list = parsed_flags.get_values("operand"); !operand_list.empty()) {
        arguments.command = operand_list.front();
        arguments.operands.assign(operand_list.begin() + 1, operand_list.end());
    }
    arguments.help = parsed_flags.has_flag("help");
    arguments.version = parsed_flags.has_flag("version");
    arguments.plugin_directories = parsed_flags.get_values("plugin-dir");
    for (const std::string& entry : parsed_flags.get_values("set")) {
        arguments.overrides.push_back(Override::parse(entry));
    }
    for (const auto& [flag, key] : log_flags) {
        const auto value = parsed_flags.get_value(flag);
        if (!value) continue;
        arguments.overrides.push_back(
            Override::from_string(key, *value, fmt::format("--{} {}", flag, *value)));
    }
    arguments.no_pictures = parsed_flags.has_flag("no-pictures");
    arguments.anonymize = parsed_flags.has_flag("anonymize");
    arguments.settings = make_run_settings(parsed_flags);
    arguments.checkpoint = parsed_flags.get_value("checkpoint");
    arguments.checkpoint_interval =
        parsed_flags.parse_flag("checkpoint-every", arguments.checkpoint_interval,
                                "a duration such as 10s or 250ms", parse_duration);
    arguments.vary = parsed_flags.get_values("vary");
    arguments.kind = parsed_flags.get_value("kind");
    arguments.timeout = parsed_flags.parse_flag("time-limit", arguments.timeout,
                                                "a duration such as 30s", parse_duration);
    return arguments;
}

std::string format_flag_help() {
    std::ostringstream text;
    text << describe_flags();
    return text.str();
}

}  // namespace knockon::host
