pkg_check_modules(XLSXWRITER QUIET IMPORTED_TARGET xlsxwriter)
knockon_require_library(XLSXWRITER_FOUND libxlsxwriter)

knockon_add_builtin(spreadsheet ON_DEMAND
    COMPONENTS xlsx_sink
    LINK knockon::io knockon::tabular knockon::text PkgConfig::XLSXWRITER)
