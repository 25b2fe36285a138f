/* The complete interface between knockon and a plugin. C99; knockon/stage.hpp wraps it for C++.
 *
 * A plugin exports one function, knockon_plugin(), which describes its components and data types.
 *
 * Unless a comment says otherwise:
 *  - A pointer that is passed to a function is borrowed until that function returns.
 *  - Descriptions (plugin, component, option, port, type) live as long as the library.
 *  - A component is called by one thread at a time, and calls the host from one thread at a time.
 *  - A function that returns KNOCKON_FAILED has called fail(), or passes on a failure of the host.
 *  - No exception and no longjmp crosses the boundary.
 *  - A struct that starts with `size` holds its own sizeof there, and later versions add members
 *    at its end only. In an array of them, the first one's `size` is the stride. The other structs
 *    never change.
 */
#ifndef KNOCKON_ABI_H
#define KNOCKON_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KNOCKON_ABI_VERSION 1
#define KNOCKON_EXPORT __attribute__((visibility("default")))

typedef int32_t KnockonStatus;
enum { KNOCKON_OK = 0, KNOCKON_FAILED = 1 };

/* ---- Data ------------------------------------------------------------------------------------ */

/* UTF-8, not terminated. */
typedef struct KnockonText {
    const char* data;
    size_t size;
} KnockonText;

/* The id of an interned string; 0 is absent. Ids differ between runs: never sort or store them. */
typedef uint32_t KnockonSymbol;

/* Microseconds since 1970-01-01 UTC. */
typedef int64_t KnockonTime;

enum {
    KNOCKON_INTEGER = 1, /* int64_t */
    KNOCKON_NUMBER = 2,  /* double */
    KNOCKON_TIME = 3,    /* KnockonTime */
    KNOCKON_SYMBOL = 4,  /* KnockonSymbol */
    KNOCKON_TEXT = 5,    /* KnockonText */
    KNOCKON_BOOLEAN = 6  /* uint8_t, 0 or 1 */
};

enum {
    /* The column is passed through from the input data; no stage computed it. */
    KNOCKON_ATTRIBUTE = 1,
    /* Each value of the text column is a valid JSON value, which a JSON sink does not quote. */
    KNOCKON_JSON = 2,
    /* Format-specific encoding hints, from a reader to a writer of the same format. */
    KNOCKON_FORMAT_BITS = 0xFF00
};

/* Two columns of a table may share a name if no row has a value in both. */
typedef struct KnockonColumn {
    const char* name;
    uint32_t type;
    uint32_t flags;
    const void* values;   /* One for each row; zeroed where the row has no value. */
    const uint8_t* valid; /* For each row, 1 if it has a value. NULL: all have. */
} KnockonColumn;

typedef struct KnockonTable {
    size_t rows;
    const KnockonColumn* columns;
    size_t column_count;
    /* In a child table, parent row i owns rows offsets[i] to offsets[i + 1] - 1, and offsets[0] is
     * 0. NULL in other tables, and allowed to be in one without rows. */
    const uint32_t* offsets;
} KnockonTable;

typedef struct KnockonColumnSpec {
    const char* name;
    uint32_t type;
    uint32_t optional; /* If 0, every row has a value. */
} KnockonColumnSpec;

enum { KNOCKON_ROOT = -1, KNOCKON_HEADER = -2 };

/* A batch's table may have more columns than these. */
typedef struct KnockonTableSpec {
    const char* name;
    int32_t parent; /* An earlier table's index; KNOCKON_ROOT for the first; or KNOCKON_HEADER. */
    const KnockonColumnSpec* columns;
    size_t column_count;
} KnockonTableSpec;

/* A data type. A header table holds metadata, and is empty in most batches. */
typedef struct KnockonType {
    size_t size;
    const char* name;
    const char* summary;
    uint32_t version;
    uint32_t carries_attributes; /* If 0, needs are not propagated through it. */
    const KnockonTableSpec* tables;
    size_t table_count;
} KnockonType;

/* Some rows of the root table with all their descendants. Immutable. */
typedef struct KnockonBatch {
    size_t size;
    const KnockonType* type;    /* May be NULL in emit(). */
    const KnockonTable* tables; /* One for each table of the type, in its order. */
    size_t table_count;
} KnockonBatch;

/* Event time on an edge. No later row ends before `now`, and none starts before `settled`. */
typedef struct KnockonWatermark {
    KnockonTime now;
    KnockonTime settled;
} KnockonWatermark;

/* ---- Options --------------------------------------------------------------------------------- */

enum {
    KNOCKON_OPTION_BOOLEAN = 1,     /* in `integer` */
    KNOCKON_OPTION_INTEGER = 2,     /* in `integer` */
    KNOCKON_OPTION_NUMBER = 3,      /* in `number` */
    KNOCKON_OPTION_TEXT = 4,        /* in `text`; with choices, its index is in `integer` */
    KNOCKON_OPTION_DURATION = 5,    /* microseconds in `integer`; written "7d" */
    KNOCKON_OPTION_TIME = 6,        /* a KnockonTime in `integer` */
    KNOCKON_OPTION_INPUT_FILE = 7,  /* in `text`, ready to open; "-" is standard input */
    KNOCKON_OPTION_OUTPUT_FILE = 8, /* in `text`, ready for open_file(); "-" is standard output */
    KNOCKON_OPTION_RECORD = 9,      /* in `items`, one for each field */
    KNOCKON_OPTION_SLOT = 10        /* in `component` and `self` */
};

enum {
    KNOCKON_REQUIRED = 1,
    KNOCKON_LIST = 2, /* Values are in `items`. */
    KNOCKON_MAP = 4,  /* Values are in `items`, each with a `key`. With KNOCKON_LIST: of lists. */
    KNOCKON_MINIMUM = 8, /* `minimum` applies. */
    KNOCKON_MAXIMUM = 16,
    KNOCKON_ABOVE = 32, /* With KNOCKON_MINIMUM: the bound is exclusive. */
    KNOCKON_SECRET = 64 /* The value is hidden wherever the pipeline is shown. */
};

typedef struct KnockonOption {
    size_t size;
    const char* name;
    const char* help;
    uint32_t kind;
    uint32_t flags;
    const char* default_value; /* As TOML, such as "5" or "\"slow\"". NULL: absent. */
    double minimum;            /* Durations count seconds. */
    double maximum;
    const char* const* choices; /* Ends with NULL. NULL: any text. */
    const char* absent_word;    /* A keyword such as "auto" that means no value, or NULL. */
    const char* slot;           /* The kind of component that fits the slot. */
    const struct KnockonOption* fields;
    size_t field_count;
} KnockonOption;

/* An option's value, already checked against its description. Lives as long as the component. */
typedef struct KnockonValue {
    uint32_t present;
    int64_t integer;
    double number;
    KnockonText text; /* Also terminated. */
    KnockonText key;
    const struct KnockonValue* items;
    size_t item_count;
    const struct KnockonComponent* component;
    void* self; /* The host created it, and destroys it after its owner. */
} KnockonValue;

/* ---- The host -------------------------------------------------------------------------------- */

/* One stage of a pipeline. The strategies in its slots share it. */
typedef struct KnockonContext KnockonContext;
typedef struct KnockonFile KnockonFile;
typedef struct KnockonSpool KnockonSpool;

typedef struct KnockonInput {
    const char* name; /* As written in `inputs`. */
    const KnockonType* type;
    uint32_t port;
    uint32_t unbounded; /* It comes from a source that may never end. */
} KnockonInput;

typedef struct KnockonStageInfo {
    size_t size;
    const char* name;
    const KnockonInput* inputs; /* In the order of their ports. */
    size_t input_count;
    size_t threads;
    size_t batch_rows;
    size_t memory_budget; /* Bytes that the stage may use, excluding its spools. */
    const char* pipeline; /* The pipeline as TOML, after --set. */
} KnockonStageInfo;

/* A request for a column. Needs propagate upstream before a run, so that readers skip the rest. */
typedef struct KnockonNeed {
    const char* name;   /* NULL: every attribute. */
    uint32_t type;      /* 0: any. The host converts the column for the stage that asked. */
    uint32_t required;  /* If 1, data without the column stops the run. */
    const void* origin; /* NULL in a stage's own need; preserved when forwarding one. */
} KnockonNeed;

enum {
    KNOCKON_SAY_NOTE = 1,   /* A line in the run's summary. */
    KNOCKON_SAY_RESULT = 2, /* A result of the pipeline; printed last. */
    KNOCKON_SAY_DETAIL = 3, /* Shown at once under -v. */
    KNOCKON_SAY_WARNING = 4 /* Shown at once. */
};

enum {
    KNOCKON_WRITE_WHOLE = 1,   /* Appears when the run has succeeded. */
    KNOCKON_WRITE_APPEND = 2,  /* Written immediately; truncated to the checkpoint on resume. */
    KNOCKON_WRITE_SNAPSHOT = 3 /* Replaces the file as soon as it is closed. */
};

/* Lives as long as the process. */
typedef struct KnockonHost {
    size_t size;
    uint32_t abi_version;

    /* Any thread, at any time. intern() takes a lock, so readers cache its results. It returns 0 if
     * out of memory. A symbol's text is null-terminated, and is never freed. */
    KnockonSymbol (*intern)(KnockonText text);
    KnockonText (*symbol_text)(KnockonSymbol symbol);

    /* Any thread. `option` names an invalid option, which makes the failure a pipeline error, or is
     * NULL. count() adds to the counter `id`, and metric() sets a value; both are columns of a
     * sweep. */
    void (*fail)(KnockonContext*, const char* option, KnockonText message);
    void (*say)(KnockonContext*, uint32_t how, KnockonText text);
    void (*count)(KnockonContext*, KnockonText id, int64_t amount);
    void (*metric)(KnockonContext*, KnockonText name, double value);
    void (*progress)(KnockonContext*, uint64_t done, uint64_t total);

    /* Lives as long as the stage. */
    const KnockonStageInfo* (*info)(KnockonContext*);
    /* Gets note or counter line `index` of the upstream stages, valid until the next call. Returns
     * 0 if `index` is out of range. */
    uint32_t (*upstream_note)(KnockonContext*, size_t index, KnockonText* stage, KnockonText* text);

    /* In create() only. */
    /* The first port's input goes to observe() `passes` times before it goes to process(). */
    void (*observe_first)(KnockonContext*, uint32_t passes);
    /* Rejects the stage downstream of an unbounded source. `advice` names an alternative. */
    void (*need_whole_input)(KnockonContext*, const char* advice);
    void (*declare_unbounded)(KnockonContext*);
    /* Sets an output of type "*", which otherwise has the type of the first input. */
    KnockonStatus (*set_output_type)(KnockonContext*, size_t output, const char* type);
    /* The stage computes this column, so needs for it are not forwarded. */
    void (*provide_column)(KnockonContext*, const char* name);

    /* In create() and plan(). Returns the need's index in needs(). */
    size_t (*need)(KnockonContext*, size_t input, const KnockonNeed* need);
    /* The needs of the stage and its strategies on `input`. Valid until the next need(). */
    const KnockonNeed* (*needs)(KnockonContext*, size_t input, size_t* count);

    /* From plan() on. Results live as long as the stage. */
    const KnockonNeed* (*wanted)(KnockonContext*, size_t output, size_t* count);
    const KnockonType* (*output_type)(KnockonContext*, size_t output);
    uint32_t (*connected)(KnockonContext*, size_t output);

    /* From start() on. */
    /* A source declares all the columns of its data. Fails if a required one is missing. */
    KnockonStatus (*offer_columns)(KnockonContext*, const KnockonText* names, size_t count);
    /* Runs the stages downstream before it returns. */
    KnockonStatus (*emit)(KnockonContext*, size_t output, const KnockonBatch* batch);
    KnockonStatus (*emit_watermark)(KnockonContext*, KnockonWatermark watermark);

    /* NULL on failure. close_file() ends the handle; the host closes what is left open. */
    KnockonFile* (*open_file)(KnockonContext*, const char* path, uint32_t mode);
    KnockonStatus (*write_file)(KnockonFile*, KnockonText bytes);
    KnockonStatus (*close_file)(KnockonFile*);

    /* A spool keeps batches in order, on disk beyond the memory limit. Different spools may be used
     * by different threads at once. read_spool() sets *batch to batch number `index`, valid until
     * the next call on that spool, or to NULL past the last one. */
    KnockonSpool* (*create_spool)(KnockonContext*);
    KnockonStatus (*append_spool)(KnockonSpool*, const KnockonBatch* batch);
    KnockonStatus (*read_spool)(KnockonSpool*, size_t index, const KnockonBatch** batch);
    void (*destroy_spool)(KnockonSpool*);

    /* In save() only. Adds to the stage's saved state. */
    KnockonStatus (*write_state)(KnockonContext*, KnockonText bytes);

    /* Added after 0.2.0: check `size` first. In create() and plan(). Sets the text under which the
     * summary and upstream_note() show the counter `id`. The default is `id` itself. */
    void (*set_counter_label)(KnockonContext*, KnockonText id, KnockonText label);
} KnockonHost;

/* ---- Stages ---------------------------------------------------------------------------------- */

enum {
    KNOCKON_PORT_OPTIONAL = 1,
    KNOCKON_PORT_MANY = 2, /* Takes several inputs. */
    KNOCKON_PORT_FIRST = 4 /* Delivered completely before any input without this flag. */
};

typedef struct KnockonPort {
    size_t size;
    const char* name;
    const char* help;
    const char* types; /* "segments", for an input also "cascades|patterns", or "*" for any. */
    uint32_t flags;
} KnockonPort;

/* The order of calls: create, plan, [restore], start, then pull for a source, or else observe and
 * observed for each pass and then process; finish; destroy. Any method may be NULL. Only start()
 * and what follows may have side effects. `input` is an index into KnockonStageInfo.inputs. */
typedef struct KnockonStageMethods {
    size_t size;
    const KnockonPort* inputs;
    size_t input_count;
    const KnockonPort* outputs; /* The first is the default output. */
    size_t output_count;

    /* Translates wanted() into need(). If NULL, all needs are forwarded to the first port. */
    KnockonStatus (*plan)(void* self);
    KnockonStatus (*start)(void* self);
    /* Emits some rows and sets *more. An unbounded source returns within about 50 ms. */
    KnockonStatus (*pull)(void* self, uint32_t* more);
    KnockonStatus (*observe)(void* self, size_t input, const KnockonBatch* batch);
    KnockonStatus (*observed)(void* self);
    KnockonStatus (*process)(void* self, size_t input, const KnockonBatch* batch);
    /* The minimum of the inputs' watermarks has advanced. If NULL, the host forwards it. */
    KnockonStatus (*watermark)(void* self, KnockonWatermark watermark);
    /* Every input has ended. */
    KnockonStatus (*finish)(void* self);
    /* Called between pulls. A source's state is its position. If NULL, no checkpoint is possible.
     */
    KnockonStatus (*save)(void* self);
    KnockonStatus (*restore)(void* self, KnockonText state);
} KnockonStageMethods;

/* ---- Strategies: pure functions, which several threads may call at once ------------------------
 */

typedef struct KnockonCell {
    union {
        int64_t integer;
        double number;
        KnockonTime time;
        KnockonSymbol symbol;
        KnockonText text;
        uint8_t boolean;
    } value;
    uint32_t present;
} KnockonCell;

typedef struct KnockonOutlier {
    size_t size;
    KnockonSymbol from;
    KnockonSymbol to;
    KnockonTime start;
    KnockonTime end;
    double score;
    KnockonText case_id;
    const KnockonCell* cells; /* Indexed by what need() returned for input 0. */
} KnockonOutlier;

typedef struct KnockonNode {
    size_t size;
    KnockonSymbol from;
    KnockonSymbol to;
    const KnockonOutlier* const* outliers; /* Oldest first; at least one. */
    size_t outlier_count;
} KnockonNode;

enum { KNOCKON_UNRELATED = 0, KNOCKON_LINK = 1, KNOCKON_ABSORB = 2 };
enum { KNOCKON_MAX_KEYS = 16 };

/* An index that limits the nodes passed to judge(): those of the outlier's own segment, and those
 * with an outlier that offers a key that it seeks. Zero-initialized except for `size`. */
typedef struct KnockonKeys {
    size_t size;
    uint32_t seeks_all;
    uint32_t seek_count;
    uint32_t offer_count;
    uint64_t seek[KNOCKON_MAX_KEYS];
    uint64_t offer[KNOCKON_MAX_KEYS];
} KnockonKeys;

/* Kind "rule". */
typedef struct KnockonRuleMethods {
    size_t size;
    KnockonStatus (*judge)(const void* self, const KnockonOutlier* outlier,
                           const KnockonNode* const* nodes, size_t count, uint8_t* verdicts);
    /* If NULL, every active node is judged. */
    KnockonStatus (*keys)(const void* self, const KnockonOutlier* outlier, KnockonKeys* keys);
} KnockonRuleMethods;

/* Node ids identify segments consistently across all graphs passed to a distance. */
typedef struct KnockonGraph {
    size_t size;
    const uint32_t* nodes; /* Ascending. */
    size_t node_count;
    const uint64_t* edges; /* Source node << 32 | target node, ascending. */
    size_t edge_count;
    const KnockonSymbol* activities; /* Node n runs from activities[2n] to activities[2n + 1]. */
} KnockonGraph;

/* Kind "distance". */
typedef struct KnockonDistanceMethods {
    size_t size;
    KnockonStatus (*between)(const void* self, const KnockonGraph* graph,
                             const KnockonGraph* const* others, size_t count, double* distances);
    /* The minimum number of nodes that a graph of `nodes` nodes shares with any graph within `eps`.
     * If NULL or 0, all pairs are compared. */
    KnockonStatus (*least_shared)(const void* self, size_t nodes, double eps, size_t* shared);
    uint32_t ignores_edges;
} KnockonDistanceMethods;

/* ---- The plugin ------------------------------------------------------------------------------ */

enum {
    KNOCKON_PICTURE = 1, /* The stage renders pictures, so --no-pictures omits it. */
    KNOCKON_FRAMED = 2   /* Its files record each batch, so their bytes depend on batch sizes. */
};

typedef struct KnockonComponent {
    size_t size;
    const char* name;
    const char* summary;
    const char* kind;    /* "stage", or the slot that it fits: "rule", "distance" or a new one. */
    const void* methods; /* KnockonStageMethods, or those of its kind. */
    uint32_t flags;
    const KnockonOption* options;
    size_t option_count;
    /* `options` has a value for each option, in their order. Has no side effects. */
    KnockonStatus (*create)(KnockonContext* context, const KnockonValue* options, void** self);
    void (*destroy)(void* self);
} KnockonComponent;

typedef struct KnockonPlugin {
    size_t size;
    uint32_t abi_version;
    const char* name;
    const KnockonComponent* components;
    size_t component_count;
    const KnockonType* types; /* Several plugins may declare one type, at the same version. */
    size_t type_count;
} KnockonPlugin;

/* Called once after loading. The library is never unloaded. */
KNOCKON_EXPORT const KnockonPlugin* knockon_plugin(const KnockonHost* host);

#ifdef __cplusplus
}
#endif

#endif
