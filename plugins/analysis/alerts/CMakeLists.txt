knockon_add_builtin(alerts
    COMPONENTS alerter
    LINK knockon::cascade knockon::event_log knockon::queueing knockon::statistics
         knockon::storage knockon::text knockon::time)
