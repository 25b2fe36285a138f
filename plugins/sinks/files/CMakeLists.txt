pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

knockon_add_builtin(files
    COMPONENTS csv_sink dot_sink json_sink partition_sink stream_sink xes_sink
    LINK knockon::event_log knockon::graph knockon::io knockon::storage knockon::tabular
         knockon::text PkgConfig::ISAL PkgConfig::XXHASH PkgConfig::ZSTD)
