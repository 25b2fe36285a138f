/* Components that each violate one contract. Macros enable library-level defects. */
#include <knockon/abi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef ABI_VERSION
#define ABI_VERSION KNOCKON_ABI_VERSION
#endif

static const KnockonHost* host;

typedef struct Counter {
    KnockonContext* context;
    int64_t count;
} Counter;

static KnockonStatus create(KnockonContext* context, const KnockonValue* options, void** self) {
    Counter* counter = malloc(sizeof(Counter));
    *counter = (Counter){context, 0};
    *self = counter;
    return KNOCKON_OK;
}

static KnockonStatus emit_column(Counter* counter, const int64_t* values) {
    const KnockonColumn column = {"count", KNOCKON_INTEGER, 0, values, NULL};
    const KnockonTable tables[2] = {{1, &column, 1, NULL}};
    const KnockonBatch batch = {sizeof(batch), NULL, tables, 2};
    return host->emit(counter->context, 0, &batch);
}

static KnockonStatus emit_count(void* self) {
    return emit_column(self, &((Counter*)self)->count);
}

static KnockonStatus emit_no_values(void* self) {
    return emit_column(self, NULL);
}

static KnockonStatus emit_mean(void* self) {
    if (((Counter*)self)->count > 0) return emit_count(self);
    host->fail(((Counter*)self)->context, NULL, (KnockonText){"no rows", 7});
    return KNOCKON_FAILED;
}

static KnockonStatus count_rows(void* self, size_t input, const KnockonBatch* batch) {
    ((Counter*)self)->count += (int64_t)batch->tables[0].rows;
    return KNOCKON_OK;
}

static KnockonStatus count_batches(void* self, size_t input, const KnockonBatch* batch) {
    ((Counter*)self)->count += 1;
    return KNOCKON_OK;
}

static KnockonStatus crash(void* self, size_t input, const KnockonBatch* batch) {
    fputs("first\nthis cannot happen\n", stderr);
    abort();
}

static KnockonStatus hang(void* self, size_t input, const KnockonBatch* batch) {
    for (;;) pause();
}

static KnockonStatus quit(void* self, size_t input, const KnockonBatch* batch) {
    _exit(0);
}

static KnockonStatus save_nothing(void* self) {
    return KNOCKON_OK;
}

static KnockonStatus restore_nothing(void* self, KnockonText state) {
    return KNOCKON_OK;
}

static KnockonStatus link_all(const void* self, const KnockonOutlier* outlier,
                              const KnockonNode* const* nodes, size_t count, uint8_t* verdicts) {
    for (size_t i = 0; i < count; ++i) verdicts[i] = KNOCKON_LINK;
    return KNOCKON_OK;
}

static KnockonStatus emit_no_keys(const void* self, const KnockonOutlier* outlier,
                                  KnockonKeys* keys) {
    return KNOCKON_OK;
}

static KnockonStatus compute_asymmetric_distance(const void* self, const KnockonGraph* graph,
                                                 const KnockonGraph* const* others, size_t count,
                                                 double* distances) {
    for (size_t i = 0; i < count; ++i) distances[i] = others[i]->node_count > graph->node_count;
    return KNOCKON_OK;
}

static KnockonStatus require_all_shared(const void* self, size_t nodes, double eps,
                                        size_t* shared) {
    *shared = nodes;
    return KNOCKON_OK;
}

static const KnockonPort in = {sizeof(in), "log", "Cases", "log", 0};
static const KnockonPort out = {sizeof(out), "count", "A count", "table", 0};
static const KnockonOption undocumented_option = {sizeof(undocumented_option), "depth", NULL,
                                                  KNOCKON_OPTION_INTEGER};
static const KnockonRuleMethods blind_index = {sizeof(blind_index), link_all, emit_no_keys};
static const KnockonDistanceMethods lopsided = {sizeof(lopsided), compute_asymmetric_distance,
                                                require_all_shared};

#define METHODS(...) \
    &(const KnockonStageMethods){sizeof(KnockonStageMethods), &in, 1, &out, 1, __VA_ARGS__}
#define COMPONENT(name, kind, methods, option_count)                     \
    {sizeof(KnockonComponent), name,         "Faulty", kind, methods, 0, \
     &undocumented_option,     option_count, create,   free}
#define STAGE(name, ...) COMPONENT(name, "stage", METHODS(__VA_ARGS__), 0)

static const KnockonComponent components[] = {
    STAGE("crashes", .process = crash),
    STAGE("hangs", .process = hang),
    STAGE("quits", .process = quit),
    STAGE("malformed", .process = count_rows, .finish = emit_no_values),
    STAGE("needs_rows", .process = count_rows, .finish = emit_mean),
    STAGE("counts_batches", .process = count_batches, .finish = emit_count),
    STAGE("forgets", .process = count_rows, .finish = emit_count, .save = save_nothing,
          .restore = restore_nothing),
    COMPONENT("undocumented", "stage", METHODS(.process = count_rows), 1),
    COMPONENT("blind_index", "rule", &blind_index, 0),
    COMPONENT("lopsided", "distance", &lopsided, 0),
#ifdef DUPLICATE
    STAGE("segmenter", .process = count_rows),
#endif
};

#ifdef STRAY_EXPORT
KNOCKON_EXPORT int stray_counter = 1;
#endif

#ifdef UNDEFINED_SYMBOL
void defined_elsewhere(void);
#endif

const KnockonPlugin* knockon_plugin(const KnockonHost* host_api) {
    static const KnockonPlugin plugin = {sizeof(plugin), ABI_VERSION, "faulty", components,
                                         sizeof(components) / sizeof(components[0])};
#ifdef UNDEFINED_SYMBOL
    defined_elsewhere();
#endif
#ifdef CRASH_ON_LOAD
    abort();
#endif
    host = host_api;
    return &plugin;
}
