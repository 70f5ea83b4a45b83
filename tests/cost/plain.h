/* The machine of plain.xml, with changes such as "machine.L2.overlaps=no". */
#pragma once

#include "cost/team.h"
#include "support/test.h"

static inline const struct pm_machine *plain_machine(const char *settings)
{
    return &test_scenario(test_source_path("tests/cost/plain.xml"), nullptr, settings)->node.host;
}

static inline struct pm_team team_on(const struct pm_machine *machine, unsigned threads,
                                     enum pm_affinity affinity, enum pm_numa numa)
{
    struct pm_team team;
    assert_succeeds(pm_team_form(machine, threads, affinity, numa, &team, &test_error));
    return team;
}

static inline struct pm_team plain_team(const char *settings, unsigned threads)
{
    return team_on(plain_machine(settings), threads, PM_BALANCED, PM_FIRST_TOUCH);
}
