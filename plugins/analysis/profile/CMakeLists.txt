knockon_add_builtin(profile
    COMPONENTS profile
    LINK knockon::event_log knockon::text knockon::time)
