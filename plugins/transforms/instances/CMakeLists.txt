knockon_add_builtin(instances
    COMPONENTS activity_instances
    LINK knockon::cascade knockon::event_log knockon::schemas)
