#include "commands/commands.hpp"

int main(int argc, char** argv) {
    return knockon::host::run_program(argc, argv);
}
