set(KNOCKON_ARROW_DIR ${PROJECT_SOURCE_DIR}/.cache/tools/arrow
    CACHE PATH "The directory into which knockon-install-arrow has installed Apache Arrow")

# The host shows this line for a component that is not available.
set(setup_file ${PROJECT_BINARY_DIR}/${KNOCKON_PLUGIN_DIR}/parquet_sink.setup)
file(CONFIGURE OUTPUT ${setup_file} CONTENT "parquet_sink requires Apache Arrow: install \
micromamba, then run knockon-install-arrow, or ./dev build in a clone\n")
install(FILES ${setup_file} DESTINATION ${KNOCKON_PLUGIN_DIR})

if(EXISTS ${KNOCKON_ARROW_DIR}/lib/knockon-libparquet.so)
    set(ARROW_FOUND ON)
endif()
knockon_require_library(ARROW_FOUND "Apache Arrow (install micromamba, then run ./dev build)")

# The plugin finds the libraries at the same relative path in the build tree and in an installation.
file(CREATE_LINK ${KNOCKON_ARROW_DIR} ${PROJECT_BINARY_DIR}/${KNOCKON_RUNTIME_DIR}/arrow SYMBOLIC)

knockon_add_builtin(arrow ON_DEMAND
    COMPONENTS arrow_decoder parquet_sink
    LINK knockon::io knockon::tabular
         ${KNOCKON_ARROW_DIR}/lib/knockon-libarrow.so ${KNOCKON_ARROW_DIR}/lib/knockon-libparquet.so)
target_include_directories(arrow_objects SYSTEM PRIVATE ${KNOCKON_ARROW_DIR}/include)
set_property(TARGET arrow APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../arrow/lib")
