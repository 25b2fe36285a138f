knockon_add_builtin(findings
    COMPONENTS findings impact
    LINK knockon::cascade knockon::event_log knockon::graph knockon::io knockon::schemas
         knockon::statistics knockon::text knockon::time)
