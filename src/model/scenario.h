/* A machine and a workload together: what every command works on. It is plain data that borrows
 * from the arena it was loaded into; copy it to change it. */
#pragma once

#include "machine/figure.h"
#include "workload/kind.h"

struct pm_scenario {
    struct pm_node node;
    struct pm_workload workload;
};

/* What the user asked for. The strings must live as long as the scenario. */
struct pm_request {
    const char *machine; /* a path or a shipped name; nullptr for a command that needs no machine */
    const char *model;   /* a path or a shipped name; nullptr for one that needs no model */
    bool accept_trace;   /* a file that is neither XML nor C, or "-", is a trace */
    size_t setting_count, transform_count, include_count;
    const struct pm_setting *settings;
    const char *const *transforms, *const *includes;
};

bool pm_scenario_load(const struct pm_request *request, struct pm_arena *arena,
                      struct pm_scenario *scenario, struct pm_error *error);

/* Adds a transformation; `step` is borrowed. Whether it is legal shows on predicting. */
bool pm_workload_transform(struct pm_workload *workload, const char *step, struct pm_error *error);

/* A name resolved once: "n", "model.threads", "machine.L2.size" or "coprocessor.clock". */
struct pm_knob {
    enum { PM_KNOB_PARAMETER, PM_KNOB_HOST, PM_KNOB_COPROCESSOR } target;
    const struct pm_field *field;
    unsigned parameter;
    struct pm_figure figure;
};

/* Does it start with "machine." or "coprocessor."? */
bool pm_is_machine_name(const char *name);

bool pm_knob_find(const struct pm_scenario *scenario, const char *name, struct pm_place where,
                  struct pm_knob *knob, struct pm_error *error);
bool pm_knob_equal(struct pm_knob a, struct pm_knob b);
struct pm_value pm_knob_get(const struct pm_scenario *scenario, struct pm_knob knob);

/* `value` has passed pm_field_check. After a text value, call pm_scenario_prepare. */
void pm_knob_set(struct pm_scenario *scenario, struct pm_knob knob, struct pm_value value);
bool pm_scenario_prepare(struct pm_scenario *scenario, struct pm_arena *arena,
                         struct pm_error *error);

struct pm_named_figure {
    const char *name; /* "machine.L2.size"; valid during the visit */
    struct pm_knob knob;
    struct pm_value value;
    const char *source; /* "default" for a figure that the file leaves out */
};

/* Visits every figure of the host and then of the coprocessor, until `visit` returns false. */
bool pm_node_visit(const struct pm_node *node,
                   bool (*visit)(void *context, const struct pm_named_figure *figure),
                   void *context);

/* Records that the user, not the file, gives a figure: its source becomes `pm_set_by_user`. */
bool pm_knob_cite(struct pm_scenario *scenario, struct pm_knob knob, struct pm_place where,
                  struct pm_arena *arena, struct pm_error *error);
extern const char pm_set_by_user[];

/* Has any figure that source? */
bool pm_node_is_changed(const struct pm_node *node);

/* Finds, parses, sets and prepares. */
bool pm_scenario_set(struct pm_scenario *scenario, const char *name, const char *value,
                     struct pm_place where, struct pm_arena *arena, struct pm_error *error);

/* Checks the machine and the common parameters, then predicts. With an arena the prediction has
 * its `detail`, which lives there; with nullptr it has the figures alone. */
bool pm_scenario_predict(const struct pm_scenario *scenario, struct pm_arena *arena,
                         struct pm_prediction *prediction, struct pm_error *error);
