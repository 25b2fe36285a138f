add_library(knockon_sdk INTERFACE)
add_library(knockon::sdk ALIAS knockon_sdk)
target_include_directories(knockon_sdk INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
target_compile_features(knockon_sdk INTERFACE cxx_std_20)

include(cmake/KnockonPlugin.cmake)

include(CMakePackageConfigHelpers)
set(package lib/cmake/knockon)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/knockon-config-version.cmake
    COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/${package}/knockon-config-version.cmake DESTINATION ${package})

# Installs a file or directory of the SDK, and links it into the same place in the build tree, so that
# a plugin builds against either.
function(knockon_ship source destination)
    cmake_path(GET source FILENAME name)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${destination})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source}
         ${PROJECT_BINARY_DIR}/${destination}/${name} SYMBOLIC)
    if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${source})
        install(DIRECTORY ${source} DESTINATION ${destination} PATTERN build EXCLUDE)
    else()
        install(FILES ${source} DESTINATION ${destination})
    endif()
endfunction()

knockon_ship(include/knockon include)
knockon_ship(templates ${KNOCKON_SHARE_DIR})
knockon_ship(examples ${KNOCKON_SHARE_DIR})
foreach(file knockon-config.cmake KnockonPlugin.cmake exports.map)
    knockon_ship(cmake/${file} ${package})
endforeach()
