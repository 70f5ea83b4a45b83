#include "native/library/audit.h"
#include "cli/command.h"
#include "cli/host.h"

static const struct pm_option options[] = {
    { "library", "LIB",
      "the BLAS to audit: a shared object, openblas or blis (the system's unless given)" },
    { "routine", "NAMES", "only these, such as gemv,trsm or zgemm" },
    { "min-efficiency", "F", "fail if a case reaches less than this share of its ceiling" },
    { "time", "DURATION", "time to spend on each case, such as 500ms" },
    {},
};

/* The machine's settings are applied as it is loaded; the others go to each routine. */
static bool load_machine(const struct pm_arguments *arguments, struct pm_scenario *scenario,
                         struct pm_audit *audit, struct pm_error *error)
{
    struct pm_arguments machine = *arguments;
    struct pm_setting *others =
        pm_arena_alloc(arguments->arena, arguments->setting_count + 1, sizeof *others);
    machine.settings =
        pm_arena_alloc(arguments->arena, arguments->setting_count + 1, sizeof *others);
    machine.setting_count = 0;
    if (!others || !machine.settings)
        return pm_fail_memory(error);
    for (size_t i = 0; i < arguments->setting_count; i++) {
        if (pm_is_machine_name(arguments->settings[i].name))
            machine.settings[machine.setting_count++] = arguments->settings[i];
        else
            others[audit->setting_count++] = arguments->settings[i];
    }
    audit->settings = others;
    audit->node = &scenario->node;
    return pm_cli_load(&machine, arguments->operands.items[0], nullptr, false, scenario, error);
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    static const struct pm_field least = { "min-efficiency", PM_FIELD_NUMBER, .most = 1 };
    static const struct pm_field duration = { "time", PM_FIELD_NUMBER, PM_UNIT_DURATION,
                                              .least = 1e-3, .most = 3600 };
    struct pm_list routines = pm_list_split(arguments, pm_option_list(arguments, "routine"), false);
    struct pm_audit audit = { .routine_count = routines.count,
                              .routines = routines.items,
                              .validation = { .run.library = pm_option_text(arguments, "library"),
                                              .progress = arguments->progress } };
    struct pm_scenario scenario;
    struct pm_value efficiency, seconds;
    json_t *document = nullptr;
    if (!pm_option_value(arguments, &least, &efficiency, error) ||
        !pm_option_value(arguments, &duration, &seconds, error))
        return false;
    if (seconds.in_cycles)
        return pm_fail(error, PM_NOWHERE, "--time is in cycles; write it like 200ms");
    if (!pm_cli_check_outputs(arguments, error) ||
        !load_machine(arguments, &scenario, &audit, error))
        return false;
    audit.validation.min_efficiency = efficiency.number;
    audit.validation.case_seconds = seconds.number;
    if (!pm_audit_run(&audit, arguments->arena, &document, error))
        return false;
    bool passed = pm_cli_emit(arguments, json_incref(document),
                              (struct pm_view){ pm_audit_print, "cases" }, error) &&
                  pm_validate_passed(document, error);
    json_decref(document);
    return passed;
}

const struct pm_command pm_command_audit = {
    .name = "audit",
    .operands = "MACHINE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Which routines of a BLAS library leave performance unused?",
    .details =
        "Checks and times every routine, in every precision, at a small, a medium and a large "
        "size, "
        "and lists them by the share of their ceiling that they reach, worst first. A setting "
        "goes to each routine that has the parameter. The whole audit takes about a minute.",
    .examples = "perfmodel audit host --library openblas\n"
                "perfmodel audit host --library ./libmyblas.so -D precision=d -D threads=1\n"
                "perfmodel audit host --library blis --routine gemv,trsm --min-efficiency 0.2",
    .takes = PM_TAKES_SET | PM_TAKES_FORMAT,
    .options = options,
    .run = run,
};
