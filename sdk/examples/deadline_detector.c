/* A detector in C, without the C++ SDK. It flags every segment duration above a deadline. */
#include <knockon/abi.h>
#include <stdlib.h>
#include <string.h>

static const KnockonHost* host;

typedef struct Detector {
    KnockonContext* context;
    int64_t deadline; /* Microseconds. */
} Detector;

static KnockonStatus report_out_of_memory(KnockonContext* context) {
    static const char message[] = "out of memory";
    host->fail(context, NULL, (KnockonText){message, sizeof(message) - 1});
    return KNOCKON_FAILED;
}

static KnockonStatus create(KnockonContext* context, const KnockonValue* options, void** self) {
    Detector* detector = malloc(sizeof(Detector));
    if (detector == NULL) return report_out_of_memory(context);
    *detector = (Detector){context, options[0].integer};
    *self = detector;
    return KNOCKON_OK;
}

/* The host has verified that a non-empty table has the required columns of its type. */
static const KnockonTime* find_time_column(const KnockonTable* table, const char* name) {
    const KnockonColumn* column = table->columns;
    while (column->type != KNOCKON_TIME || strcmp(column->name, name) != 0) ++column;
    return column->values;
}

static KnockonColumn slice_column(KnockonColumn column, size_t row) {
    const size_t width = column.type == KNOCKON_TEXT      ? sizeof(KnockonText)
                         : column.type == KNOCKON_SYMBOL  ? sizeof(KnockonSymbol)
                         : column.type == KNOCKON_BOOLEAN ? sizeof(uint8_t)
                                                          : sizeof(int64_t);
    column.values = (const char*)column.values + row * width;
    if (column.valid != NULL) column.valid += row;
    return column;
}

/* An outlier is a view of its segment's row, including attributes, plus a score. */
static KnockonStatus emit_outlier(const Detector* detector, const KnockonTable* segments,
                                  size_t row, double score) {
    const size_t count = segments->column_count;
    KnockonColumn* columns = malloc((count + 1) * sizeof(KnockonColumn));
    if (columns == NULL) return report_out_of_memory(detector->context);
    for (size_t i = 0; i < count; ++i) columns[i] = slice_column(segments->columns[i], row);
    columns[count] = (KnockonColumn){.name = "score", .type = KNOCKON_NUMBER, .values = &score};

    const KnockonTable table = {.rows = 1, .columns = columns, .column_count = count + 1};
    const KnockonBatch batch = {.size = sizeof(batch), .tables = &table, .table_count = 1};
    const KnockonStatus status = host->emit(detector->context, 0, &batch);
    free(columns);
    return status;
}

static KnockonStatus process(void* self, size_t input, const KnockonBatch* batch) {
    (void)input;
    const Detector* detector = self;
    const KnockonTable* segments = &batch->tables[0];
    if (segments->rows == 0) return KNOCKON_OK;
    const KnockonTime* starts = find_time_column(segments, "start");
    const KnockonTime* ends = find_time_column(segments, "end");
    for (size_t row = 0; row < segments->rows; ++row) {
        const int64_t duration = ends[row] - starts[row];
        if (duration <= detector->deadline) continue;
        const double score = (double)duration / (double)detector->deadline;
        if (emit_outlier(detector, segments, row, score) != KNOCKON_OK) return KNOCKON_FAILED;
    }
    return KNOCKON_OK;
}

/* The stage is stateless, but checkpoints require save() and restore(). */
static KnockonStatus save(void* self) {
    (void)self;
    return KNOCKON_OK;
}

static KnockonStatus restore(void* self, KnockonText state) {
    (void)state;
    return save(self);
}

static const KnockonPort input = {sizeof(input), "segments", "The segments to score", "segments",
                                  0};
static const KnockonPort output = {sizeof(output), "outliers", "Those above the deadline",
                                   "outliers", 0};

static const KnockonStageMethods methods = {
    .size = sizeof(methods),
    .inputs = &input,
    .input_count = 1,
    .outputs = &output,
    .output_count = 1,
    .process = process,
    .save = save,
    .restore = restore,
};

static const KnockonOption deadline = {
    .size = sizeof(deadline),
    .name = "deadline",
    .help = "A longer duration is an outlier",
    .kind = KNOCKON_OPTION_DURATION,
    .flags = KNOCKON_MINIMUM | KNOCKON_ABOVE,
    .default_value = "\"1d\"",
};

static const KnockonComponent component = {
    .size = sizeof(component),
    .name = "deadline_detector",
    .summary = "Flags durations above a deadline",
    .kind = "stage",
    .methods = &methods,
    .options = &deadline,
    .option_count = 1,
    .create = create,
    .destroy = free,
};

static const KnockonPlugin plugin = {
    .size = sizeof(plugin),
    .abi_version = KNOCKON_ABI_VERSION,
    .name = "deadline",
    .components = &component,
    .component_count = 1,
};

const KnockonPlugin* knockon_plugin(const KnockonHost* host_api) {
    host = host_api;
    return &plugin;
}
