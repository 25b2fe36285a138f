// The parsed command line.
#pragma once

#include "engine/run.hpp"
#include "pipeline/overrides.hpp"

namespace knockon::host {

struct Arguments {
    std::string command;
    std::vector<std::string> operands;
    bool help = false;
    bool version = false;

    std::vector<std::string> plugin_directories;
    std::vector<Override> overrides;
    bool no_pictures = false;
    bool anonymize = false;
    RunSettings settings;

    std::optional<std::string> checkpoint;
    Duration checkpoint_interval = std::chrono::seconds{10};
    std::vector<std::string> vary;
    std::optional<std::string> kind;
    Duration timeout = std::chrono::seconds{30};
};

/// Also sets the console's verbosity.
Arguments parse_arguments(int argc, char** argv);

/// Returns the option list of `--help`.
std::string format_flag_help();

}  // namespace knockon::host
