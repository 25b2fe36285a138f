find_package(Catch2 REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(RDKAFKA QUIET IMPORTED_TARGET rdkafka)
include(Catch)

# Test code is not worth optimising; the code under test is built once, with the product's flags.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(knockon_test_support STATIC ${support_sources})
set_target_properties(knockon_test_support PROPERTIES UNITY_BUILD OFF)
target_include_directories(knockon_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(knockon_test_support
    PUBLIC knockon::core Catch2::Catch2 nlohmann_json::nlohmann_json)
set_source_files_properties(support/workspace.cpp PROPERTIES COMPILE_DEFINITIONS
    "KNOCKON_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";KNOCKON_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

# knockon_add_tests(DIRECTORY [LIBRARY...]) builds the *_test.cpp files in and below DIRECTORY as
# the program NAME_tests, where NAME is the last part of DIRECTORY.
function(knockon_add_tests directory)
    cmake_path(GET directory FILENAME name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*_test.cpp)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE knockon_test_support ${ARGN})
    set_target_properties(${name}_tests PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    catch_discover_tests(${name}_tests TEST_PREFIX "${name}: ")
endfunction()

knockon_add_tests(framework)
knockon_add_plugin(probes framework/probes.cpp)
set_target_properties(probes PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/probes)
add_dependencies(framework_tests probes)

knockon_add_tests(sdk)
knockon_add_tests(integration knockon::time)
add_test(NAME spark_driver COMMAND
    python3 ${CMAKE_CURRENT_SOURCE_DIR}/integration/spark/driver_test.py $<TARGET_FILE:knockon>)

knockon_add_tests(plugins/lib knockon::parsing knockon::queueing csv)
knockon_add_tests(plugins/sources/log_readers log_readers_objects LibXml2::LibXml2)
knockon_add_tests(plugins/sources/batch_streams)
knockon_add_tests(plugins/sources/simulator simulator_objects knockon::graph)
knockon_add_tests(plugins/transforms/filters filters_objects)
knockon_add_tests(plugins/transforms/segmenter)
knockon_add_tests(plugins/transforms/instances)
knockon_add_tests(plugins/transforms/anonymizer)
add_dependencies(anonymizer_tests probes)
knockon_add_tests(plugins/transforms/calendar calendar_objects)
knockon_add_tests(plugins/detectors)
knockon_add_tests(plugins/correlation)
knockon_add_tests(plugins/patterns patterns_objects)
knockon_add_tests(plugins/analysis knockon::time)
knockon_add_tests(plugins/sinks/files)
if(TARGET spreadsheet)
    knockon_add_tests(plugins/sinks/spreadsheet)
endif()
if(TARGET arrow)
    knockon_add_tests(plugins/connectors/arrow)
endif()
if(TARGET discovery)
    knockon_add_tests(plugins/discovery discovery_objects)
endif()
if(TARGET visualization)
    knockon_add_tests(plugins/sinks/visualization visualization_objects)
    set(browser_tests ${CMAKE_CURRENT_SOURCE_DIR}/plugins/sinks/visualization/browser)
    add_test(NAME report_page COMMAND ${browser_tests}/run.sh $<TARGET_FILE:knockon>)
    set_tests_properties(report_page PROPERTIES SKIP_RETURN_CODE 77)
endif()
# The thread sanitizer does not know C11 threads, and crashes in those that librdkafka starts.
if(TARGET kafka AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    knockon_add_tests(plugins/connectors/kafka PkgConfig::RDKAFKA)
endif()

add_subdirectory(fuzz)
