knockon_add_builtin(segmenter
    COMPONENTS segmenter
    LINK knockon::event_log knockon::storage)
