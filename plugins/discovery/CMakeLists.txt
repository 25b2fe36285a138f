find_package(pugixml QUIET)
knockon_require_library(pugixml_FOUND pugixml)

knockon_add_builtin(discovery
    COMPONENTS conformance directly_follows_diagram inductive_miner petri_net_diagram pnml_sink
               ptml_reader ptml_sink tree_diagram
    LINK knockon::event_log knockon::graph knockon::io knockon::schemas knockon::storage
         knockon::text pugixml::pugixml simdjson::simdjson)
