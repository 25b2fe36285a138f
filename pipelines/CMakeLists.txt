file(GLOB pipeline_files CONFIGURE_DEPENDS *.toml)
set(directory ${PROJECT_BINARY_DIR}/${KNOCKON_SHARE_DIR}/pipelines)
add_custom_target(pipelines ALL
    COMMAND ${CMAKE_COMMAND} -E make_directory ${directory}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${pipeline_files} ${directory}
    COMMENT "Copying the shipped pipelines")
install(FILES ${pipeline_files} DESTINATION ${KNOCKON_SHARE_DIR}/pipelines)
install(FILES spark/knockon_spark.py DESTINATION ${KNOCKON_SHARE_DIR})
