knockon_add_builtin(simulator
    COMPONENTS simulate plant_outage
    LINK knockon::event_log knockon::schemas knockon::statistics)
