// Connects the library to this process's console, signal handlers and installation.
#pragma once

#include "engine/run.hpp"
#include "loading/registry.hpp"

namespace knockon::host {

/// Derives the root from the executable's path, so that an installation is relocatable.
Installation locate_installation();

Observer& get_process_observer();

Registry make_registry(const std::vector<std::string>& plugin_directories);

/// Returns a run that reports to the console, and that SIGINT and SIGTERM cancel.
Run make_run(Registry& registry, RunSettings settings);

}  // namespace knockon::host
