pkg_check_modules(GRAPHVIZ QUIET IMPORTED_TARGET libgvc)
knockon_require_library(GRAPHVIZ_FOUND "Graphviz's libgvc")
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)

knockon_add_builtin(visualization ON_DEMAND
    COMPONENTS html_report svg_sink
    LINK knockon::event_log knockon::graph knockon::io knockon::schemas knockon::storage
         knockon::text knockon::time PkgConfig::GRAPHVIZ PkgConfig::TOML)

include(page/embed.cmake)
knockon_embed_page(${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
target_sources(visualization_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
target_compile_definitions(visualization_objects PRIVATE KNOCKON_VERSION="${PROJECT_VERSION}")
