knockon_add_builtin(anonymizer
    COMPONENTS anonymizer
    LINK knockon::io knockon::storage)
