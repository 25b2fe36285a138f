cmake_minimum_required(VERSION 4.4)
project(knockon VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Finds knock-on delays in process event logs")

# Clang builds only the fuzz targets, against the standard library of GCC 16.
if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
   AND NOT KNOCKON_FUZZ)
    message(FATAL_ERROR "knockon requires GCC 16 or later; found "
                        "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(KNOCKON_TESTS "Build the tests" OFF)
option(KNOCKON_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

# Contracting a * b + c would let results differ between processors.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${KNOCKON_WERROR}>:-Werror>)

# The build tree has the installed layout, so the same relative paths work in both.
set(KNOCKON_RUNTIME_DIR lib/knockon)
set(KNOCKON_PLUGIN_DIR ${KNOCKON_RUNTIME_DIR}/plugins)
set(KNOCKON_SHARE_DIR share/knockon)

find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Every installed target; excludes the tests.
add_custom_target(product)
add_dependencies(product knockon pipelines)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/framework/cmake)
add_subdirectory(sdk)
add_subdirectory(framework)
add_subdirectory(plugins)
add_subdirectory(pipelines)
add_subdirectory(framework/packaging)
if(KNOCKON_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
