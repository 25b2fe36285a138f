find_package(spdlog REQUIRED)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)
find_package(nlohmann_json REQUIRED)

# The host as a library: loading, pipeline files and the engine.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(knockon_core STATIC ${core_sources})
add_library(knockon::core ALIAS knockon_core)
target_include_directories(knockon_core PUBLIC core)
target_link_libraries(knockon_core
    PUBLIC knockon::sdk fmt::fmt PkgConfig::TOML
    PRIVATE Boost::headers Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(knockon_core
    PUBLIC KNOCKON_VERSION="${PROJECT_VERSION}"
           BOOST_DLL_USE_STD_FS
           KNOCKON_PLUGIN_DIR="${KNOCKON_PLUGIN_DIR}"
           KNOCKON_SHARE_DIR="${KNOCKON_SHARE_DIR}")

# The command line, a client of that library.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(knockon ${cli_sources})
target_include_directories(knockon PRIVATE cli)
target_link_libraries(knockon
    PRIVATE knockon::core Boost::program_options spdlog::spdlog nlohmann_json::nlohmann_json)
set_target_properties(knockon PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    INSTALL_RPATH "$ORIGIN/../${KNOCKON_RUNTIME_DIR}"
    BUILD_WITH_INSTALL_RPATH ON)
add_dependencies(knockon compiler_runtime)
install(TARGETS knockon RUNTIME DESTINATION bin)
