knockon_add_builtin(detectors
    COMPONENTS burst_detector load_detector mad_detector quantile_detector
               running_burst_detector zscore_detector
    LINK knockon::event_log knockon::statistics knockon::storage knockon::time)
