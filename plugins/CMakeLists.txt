find_package(TBB REQUIRED)
find_package(simdjson REQUIRED)
find_library(CCTZ_LIBRARY cctz REQUIRED)
# The time parser loads ICU on demand, so only its headers are a build dependency.
find_path(ICU_INCLUDE_DIR unicode/udat.h REQUIRED)
add_library(ICU::headers INTERFACE IMPORTED GLOBAL)
target_include_directories(ICU::headers INTERFACE ${ICU_INCLUDE_DIR})
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

add_library(knockon_plugin_base INTERFACE)
target_link_libraries(knockon_plugin_base INTERFACE knockon::sdk fmt::fmt Boost::headers TBB::tbb)

# Lets the linker drop the parts of a static library that a plugin does not call.
add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections)

include(BuiltinPlugins)
add_subdirectory(lib)
file(GLOB plugin_lists CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
list(FILTER plugin_lists EXCLUDE REGEX "/plugins/lib/CMakeLists.txt$")
foreach(plugin_list IN LISTS plugin_lists)
    cmake_path(GET plugin_list PARENT_PATH directory)
    add_subdirectory(${directory})
endforeach()
knockon_remove_stale_plugins()
