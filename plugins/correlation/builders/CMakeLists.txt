knockon_add_builtin(builders
    COMPONENTS batch_cascades cascade_builder
    LINK knockon::cascade knockon::statistics knockon::time)
