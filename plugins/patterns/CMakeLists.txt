knockon_add_builtin(patterns
    COMPONENTS chance_test dbscan edge_jaccard frequent_subgraphs mcs
    LINK knockon::cascade knockon::graph knockon::statistics knockon::storage knockon::text
         knockon::time)
