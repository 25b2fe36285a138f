# Writes `output`, a C++ file that contains index.html with the style sheets and scripts inlined.
# The scripts are ES modules with distinct top-level names, so they are bundled by concatenation,
# with imports and exports removed. data.js and format.js come first, because other modules use
# them at load time; main.js, the entry point, comes last.
function(knockon_embed_page output)
    set(directory ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    file(GLOB styles CONFIGURE_DEPENDS ${directory}/*.css)
    file(GLOB_RECURSE scripts CONFIGURE_DEPENDS ${directory}/*.js)
    list(REMOVE_ITEM scripts ${directory}/main.js)
    list(PREPEND scripts ${directory}/data.js ${directory}/format.js)
    list(APPEND scripts ${directory}/main.js)
    list(REMOVE_DUPLICATES scripts)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
                 ${directory}/index.html ${styles} ${scripts})

    foreach(file IN LISTS styles)
        file(READ ${file} text)
        string(APPEND style "${text}")
    endforeach()
    foreach(file IN LISTS scripts)
        file(READ ${file} text)
        string(APPEND script "\n${text}")
    endforeach()
    string(REGEX REPLACE "\nimport [^;]*;" "" script "${script}")
    string(REPLACE "\nexport " "\n" script "${script}")

    file(READ ${directory}/index.html page)
    string(REPLACE "/* styles */" "${style}" page "${page}")
    string(REPLACE "/* scripts */" "${script}" page "${page}")
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "report/page.hpp"

const std::string_view knockon::visualization::page_template = R"page(@page@)page";
]])
endfunction()
