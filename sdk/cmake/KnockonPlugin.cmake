# knockon_add_plugin(NAME SOURCE...) builds the plugin library NAME.so.
function(knockon_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE knockon::sdk)
    set_target_properties(${name} PROPERTIES
        PREFIX ""
        C_VISIBILITY_PRESET hidden
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON)
    # Without a build type CMake would not optimise at all.
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        target_compile_options(${name} PRIVATE -O2)
    endif()
    # Hidden visibility alone still exports the standard library's template instances.
    target_link_options(${name} PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map
        LINKER:--as-needed)
    # A sanitizer's runtime is linked into the executable, so its symbols are undefined in a plugin.
    if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
        target_link_options(${name} PRIVATE LINKER:-z,defs)
    endif()
endfunction()

# knockon_test_plugin(PLUGIN [SOURCE...]) has ctest run `knockon check-plugin` on the plugin, and
# the program made of the sources, which can use knockon/testing.hpp.
function(knockon_test_plugin plugin)
    add_test(NAME ${plugin}_check COMMAND knockon::knockon check-plugin $<TARGET_FILE:${plugin}>)
    if(ARGC EQUAL 1)
        return()
    endif()
    add_executable(${plugin}_test ${ARGN})
    add_dependencies(${plugin}_test ${plugin})
    target_link_libraries(${plugin}_test PRIVATE knockon::sdk)
    target_compile_definitions(${plugin}_test PRIVATE
        KNOCKON_PROGRAM="$<TARGET_FILE:knockon::knockon>"
        KNOCKON_PLUGIN_FOLDER="$<TARGET_FILE_DIR:${plugin}>")
    add_test(NAME ${plugin}_test COMMAND ${plugin}_test)
endfunction()
