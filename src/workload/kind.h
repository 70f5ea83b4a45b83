/* A kind of workload: one row of the table in model/kinds.c. Every command serves every kind
 * through these hooks, which may run on several threads at once and keep no global state. */
#pragma once

#include "base/file.h"
#include "workload/prediction.h"

struct pm_access_sink; /* cache/access.h */

/* NAME=VALUE, from --set or a model file. */
struct pm_setting {
    const char *name;
    const char *value; /* nullptr for a bare `-D NAME`, and for a name that --vary will set */
    struct pm_place where;
    bool varied;
    bool consumed; /* by the kind's `load`, as a macro is; otherwise it must name a parameter */
};

/* What a workload is loaded from. Everything here lives as long as the workload. */
struct pm_source {
    const char *path;
    bool shipped;        /* `path` is only a label */
    const char *routine; /* the model file's attribute, or nullptr */
    struct pm_text code; /* a whole .c file, or a model file's <code>; `data` may be nullptr */
    long code_line;      /* of its first character in `path` */
    size_t setting_count, include_count;
    struct pm_setting *settings; /* the file's, then the user's; none for the machine */
    const char *const *includes; /* -I */
};

/* `tune` asks the kind to propose candidates. */
struct pm_search {
    /* Predicts and records a candidate, and copies its strings. INFINITY if it is impossible. */
    double (*try_seconds)(struct pm_search *search, const struct pm_workload *candidate);
};

struct pm_kind {
    const char *name; /* a model file's `kind` */

    /* Sets `fields`, `field_count`, `unused` and `program`; `transforms` are already there. The
     * defaults and settings are applied afterwards. */
    bool (*load)(struct pm_workload *workload, struct pm_source *source, struct pm_arena *arena,
                 struct pm_error *error);

    /* Optional. Reads and compiles what the text parameters name, such as a CSV or a formula, into
     * a new `program`. Called after the settings, and again whenever one of those changes. */
    bool (*prepare)(struct pm_workload *workload, struct pm_arena *arena, struct pm_error *error);

    /* `prediction` arrives empty but for `workload` and `detail`. Reads the workload there, writes
     * the derived parameters back (`threads` too), and fills in the rest. No I/O and no timing. */
    bool (*predict)(const struct pm_node *node, struct pm_prediction *prediction,
                    struct pm_error *error);

    /* Optional. The accesses of one call. `workload` is a prediction's, so all is derived. */
    bool (*addresses)(const struct pm_node *node, const struct pm_workload *workload,
                      struct pm_access_sink *sink, struct pm_error *error);

    /* Optional. Proposes variants of `workload`, leaving alone the parameters that are `given`. */
    bool (*search)(const struct pm_node *node, const struct pm_workload *workload,
                   struct pm_search *search, struct pm_error *error);

    /* Optional. The workload as source text for a user to take away: a transformed nest's C, or
     * a blocking in BLIS's and OpenBLAS's words. `workload` is a prediction's. */
    bool (*code)(const struct pm_workload *workload, struct pm_arena *arena, const char **text,
                 struct pm_error *error);

    bool transformable; /* takes --transform */
};
