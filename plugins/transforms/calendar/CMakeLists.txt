knockon_add_builtin(calendar
    COMPONENTS calendar
    LINK knockon::event_log knockon::statistics knockon::text knockon::time)
