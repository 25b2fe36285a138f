knockon_add_builtin(disruptions
    COMPONENTS disruption_detector
    LINK knockon::cascade knockon::io knockon::queueing knockon::schemas knockon::storage
         knockon::time)
