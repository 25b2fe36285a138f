knockon_add_builtin(batch_streams
    COMPONENTS rows_source stream_source
    LINK knockon::io knockon::time simdjson::simdjson)
