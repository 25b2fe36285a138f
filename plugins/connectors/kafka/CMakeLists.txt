pkg_check_modules(RDKAFKA QUIET IMPORTED_TARGET rdkafka)
knockon_require_library(RDKAFKA_FOUND librdkafka)

knockon_add_builtin(kafka ON_DEMAND
    COMPONENTS kafka_sink kafka_source
    LINK knockon::io knockon::parsing knockon::text PkgConfig::RDKAFKA)
