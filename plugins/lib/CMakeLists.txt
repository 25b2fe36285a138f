# Static libraries that several plugins link. Each is the directory, the namespace and the target
# knockon::NAME of the same name.
function(knockon_add_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    if(sources)
        add_library(knockon_${name} STATIC ${sources})
        set(scope PUBLIC)
    else()
        add_library(knockon_${name} INTERFACE)
        set(scope INTERFACE)
    endif()
    add_library(knockon::${name} ALIAS knockon_${name})
    target_include_directories(knockon_${name} ${scope} ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(knockon_${name} ${scope} knockon_plugin_base ${ARGN})
endfunction()

knockon_add_library(text)
knockon_add_library(statistics)
knockon_add_library(queueing knockon::statistics)
knockon_add_library(time knockon::statistics knockon::text ${CCTZ_LIBRARY} ICU::headers
    ${CMAKE_DL_LIBS})
knockon_add_library(io knockon::time simdjson::simdjson PkgConfig::ISAL PkgConfig::XXHASH)
knockon_add_library(storage)
knockon_add_library(event_log)
knockon_add_library(graph knockon::storage knockon::text knockon::time)
knockon_add_library(schemas)
knockon_add_library(cascade knockon::event_log knockon::graph knockon::schemas knockon::storage
    knockon::text)
knockon_add_library(parsing knockon::event_log knockon::io knockon::storage knockon::text
    knockon::time simdjson::simdjson PkgConfig::HIGHWAY)

# Highway has this file include itself.
set_source_files_properties(parsing/csv/vector_splitter.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
