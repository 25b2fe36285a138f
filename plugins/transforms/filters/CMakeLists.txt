knockon_add_builtin(filters
    COMPONENTS activity_filter case_filter dgf_filter frequency_filter matrix_filter
    LINK knockon::event_log knockon::graph knockon::io knockon::schemas knockon::text
         knockon::time simdjson::simdjson)
