knockon_add_builtin(rules
    COMPONENTS all_of any_of downstream shared_activity shared_attribute shared_case
               shared_resource time_only upstream)
