# find_package(knockon) gives the targets knockon::sdk and knockon::knockon (the program), and the
# functions of KnockonPlugin.cmake. Paths are relative to this file, so the tree can be moved.

# Real, because a prefix such as / may reach this directory through a link.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" knockon_PREFIX)
cmake_path(SET knockon_PREFIX NORMALIZE "${knockon_PREFIX}/../../..")

if(NOT TARGET knockon::sdk)
    add_library(knockon::sdk INTERFACE IMPORTED)
    target_include_directories(knockon::sdk INTERFACE "${knockon_PREFIX}include")
    target_compile_features(knockon::sdk INTERFACE cxx_std_20)

    add_executable(knockon::knockon IMPORTED)
    set_target_properties(knockon::knockon PROPERTIES
        IMPORTED_LOCATION "${knockon_PREFIX}bin/knockon")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/KnockonPlugin.cmake")
