# The program, plugins, pipelines and SDK have their install rules in their own directories.

# The libstdc++ of Debian 12 is older than the program requires, so the compiler's runtime ships
# with it. The program loads it through its rpath, and every plugin then shares that copy.
foreach(library libstdc++.so.6 libgcc_s.so.1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
        OUTPUT_VARIABLE original OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(copy ${PROJECT_BINARY_DIR}/${KNOCKON_RUNTIME_DIR}/${library})
    add_custom_command(OUTPUT ${copy}
        COMMAND ${CMAKE_STRIP} --strip-unneeded -o ${copy} ${original}
        DEPENDS ${original}
        COMMENT "Copying ${library}"
        VERBATIM)
    list(APPEND runtime_libraries ${copy})
endforeach()
add_custom_target(compiler_runtime DEPENDS ${runtime_libraries})
install(FILES ${runtime_libraries} DESTINATION ${KNOCKON_RUNTIME_DIR})

set(man_page_file ${PROJECT_BINARY_DIR}/share/man/man1/knockon.1.gz)
add_custom_command(OUTPUT ${man_page_file}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/man_page.sh $<TARGET_FILE:knockon> ${man_page_file}
    DEPENDS knockon man_page.sh
    COMMENT "Writing the man page"
    VERBATIM)
add_custom_target(man_page ALL DEPENDS ${man_page_file})
add_dependencies(product man_page)

# Apache Arrow and its dependencies are about 100 MB, and embed the path at which they are installed.
install(PROGRAMS knockon-install-arrow DESTINATION bin)
install(FILES ${man_page_file} DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME knockon)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        DESTINATION share/doc/knockon OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/knockon)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME knockon-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The knockon project")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "knockon finds delays that spread from one segment of a process to others.\n\
It runs pipelines of plugins, and comes with the SDK for writing more.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${KNOCKON_ARROW_DIR}/lib)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/postrm)
# dpkg-shlibdeps finds the libraries; these are their data, and those loaded on demand.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "tzdata, fonts-dejavu-core, libarchive13, libsqlite3-0")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, g++, make")
include(CPack)
