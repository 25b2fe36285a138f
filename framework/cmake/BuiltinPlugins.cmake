# knockon_add_builtin(NAME [ON_DEMAND] COMPONENTS component... [LINK library...])
#
# Builds the current directory as the plugin NAME.so. For each component, the sources define
# `Component knockon::NAME::make_COMPONENT()`; the entry point that lists them is generated. The
# include path has this directory and those of the linked libraries, so no plugin can include
# another. Tests link NAME_objects to call the algorithms directly.
#
# ON_DEMAND is for a plugin with heavy dependencies. It gets a manifest, so that the host loads it
# only for a pipeline that uses it.
function(knockon_add_builtin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg ON_DEMAND "" "COMPONENTS;LINK")
    list(TRANSFORM arg_COMPONENTS REPLACE ".+" "make_\\0()" OUTPUT_VARIABLE factories)
    list(JOIN factories ", " factories)
    set(entry_point ${CMAKE_CURRENT_BINARY_DIR}/entry_point.cpp)
    file(CONFIGURE OUTPUT ${entry_point} @ONLY CONTENT [[
#include <knockon/plugin.hpp>

namespace knockon::@name@ {
Component @factories@;
}

using namespace knockon::@name@;
KNOCKON_PLUGIN("@name@", @factories@)
]])

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(${name}_objects OBJECT ${sources} ${entry_point})
    target_include_directories(${name}_objects PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name}_objects PUBLIC knockon_plugin_base ${arg_LINK})

    knockon_add_plugin(${name})
    target_link_libraries(${name} PRIVATE ${name}_objects)
    set_target_properties(${name} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${KNOCKON_PLUGIN_DIR}
        INSTALL_RPATH "$ORIGIN/.."
        BUILD_WITH_INSTALL_RPATH ON)
    add_dependencies(product ${name})
    set_property(GLOBAL APPEND PROPERTY KNOCKON_BUILTINS ${name})
    install(TARGETS ${name} LIBRARY DESTINATION ${KNOCKON_PLUGIN_DIR})

    if(arg_ON_DEMAND)
        set(manifest ${PROJECT_BINARY_DIR}/${KNOCKON_PLUGIN_DIR}/${name}.manifest)
        add_custom_command(TARGET ${name} POST_BUILD
            COMMAND knockon manifest $<TARGET_FILE:${name}> > ${manifest})
        install(FILES ${manifest} DESTINATION ${KNOCKON_PLUGIN_DIR})
    endif()
endfunction()

# Leaves the current plugin out of the build unless the variable `found` is true.
macro(knockon_require_library found library)
    if(NOT ${found})
        cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME plugin)
        if(DEFINED ENV{CI})
            message(FATAL_ERROR "knockon: CI builds every plugin, and ${plugin} needs ${library}")
        endif()
        message(NOTICE "knockon: leaving out the ${plugin} plugin, which needs ${library}")
        return()
    endif()
endmacro()

# The host loads every library in the plugin directory, also one whose target no longer exists.
function(knockon_remove_stale_plugins)
    get_property(builtins GLOBAL PROPERTY KNOCKON_BUILTINS)
    file(GLOB built_files ${PROJECT_BINARY_DIR}/${KNOCKON_PLUGIN_DIR}/*)
    list(FILTER built_files EXCLUDE REGEX "\\.setup$")
    foreach(file IN LISTS built_files)
        cmake_path(GET file STEM name)
        if(NOT name IN_LIST builtins)
            file(REMOVE ${file})
        endif()
    endforeach()
endfunction()
