knockon_add_builtin(evaluation
    COMPONENTS compare pattern_score
    LINK knockon::event_log knockon::graph knockon::schemas knockon::statistics
         knockon::storage knockon::text knockon::time)
