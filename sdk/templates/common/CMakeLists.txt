cmake_minimum_required(VERSION 4.4)
project(@NAME@ CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The hint is the knockon that wrote this file. -DCMAKE_PREFIX_PATH=DIR chooses another.
find_package(knockon @KNOCKON_VERSION@ REQUIRED HINTS [=[@KNOCKON_ROOT@]=])

knockon_add_plugin(@NAME@ plugin.cpp)

enable_testing()
knockon_test_plugin(@NAME@ test.cpp)
