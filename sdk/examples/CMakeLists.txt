# A project of its own, against an installed or built knockon:
#   cmake -B build -DCMAKE_PREFIX_PATH=DIR && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 4.4)
project(knockon_examples C CXX)

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(knockon 0.2 REQUIRED)
enable_testing()

foreach(source same_team.cpp deadline_detector.c rework_finder.cpp)
    cmake_path(GET source STEM plugin)
    knockon_add_plugin(${plugin} ${source})
    knockon_test_plugin(${plugin})
endforeach()
