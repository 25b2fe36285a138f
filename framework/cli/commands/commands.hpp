// The commands. Each throws UsageError for exit status 2, and any other exception for 1.
#pragma once

namespace knockon::host {

struct Arguments;

int run_program(int argc, char** argv);

void execute_analyze(const Arguments& arguments);
void execute_run(const Arguments& arguments);
void execute_sweep(const Arguments& arguments);
void execute_validate(const Arguments& arguments);
void execute_show(const Arguments& arguments);
void execute_graph(const Arguments& arguments);

void execute_list(const Arguments& arguments);
void execute_describe(const Arguments& arguments);
void execute_manifest(const Arguments& arguments);
void execute_schema(const Arguments& arguments);
void execute_reference(const Arguments& arguments);

void execute_new_plugin(const Arguments& arguments);
void execute_check_plugin(const Arguments& arguments);

}  // namespace knockon::host
