#include "schedule/facts.h"

static const struct pm_prediction *job(const char *machine, const char *settings)
{
    return test_predict(machine, "factorization", settings);
}

/* From running the job itself. Dynamic deals are of equal, independent threads. */
TEST(counts_and_imbalance_are_those_of_the_real_job)
{
    static const char *const schedules[] = {
        "static",          "static chunk=1",   "static chunk=7",    "static chunk=30",
        "dynamic chunk=1", "dynamic chunk=30", "dynamic chunk=1000"
    };
    static const struct {
        int n, threads;
        double divisions, imbalances[7];
    } rows[] = {
        { 100000, 2, 793245764, { 1.4650, 1.4649, 1.0130, 1.0008, 1.0000, 1.0004, 1.0157 } },
        { 100000, 16, 793245764, { 1.8525, 1.4790, 1.0693, 1.0247, 1.0010, 1.0055, 1.1530 } },
        { 100000, 240, 793245764, { 2.0293, 2.5602, 1.3534, 1.2379, 1.0194, 1.1153, 4.6168 } },
        { 200000, 2, 2975590889, { 1.4668, 1.4668, 1.0105, 1.0037, 1.0001, 1.0001, 1.0084 } },
        { 200000, 16, 2975590889, { 1.8491, 1.4761, 1.0765, 1.0206, 1.0007, 1.0022, 1.0682 } },
        { 200000, 240, 2975590889, { 1.9760, 2.4772, 1.3354, 1.1495, 1.0106, 1.0862, 2.3655 } },
    };
    for (size_t row = 0; row < PM_COUNT(rows); row++)
        for (size_t at = 0; at < PM_COUNT(schedules); at++) {
            const struct pm_prediction *prediction = job(
                "phi7110", pm_arena_format(&test_arena,
                                           "n=%d threads=%d schedule=%s machine.cores=241 "
                                           "machine.threads=1 machine.core.branch_miss=1e-6cycles "
                                           "machine.openmp.dispatch=1e-6ns "
                                           "machine.openmp.contended_dispatch=1e-6ns",
                                           rows[row].n, rows[row].threads, schedules[at]));
            double expected = rows[row].imbalances[at];
            assert_close(fact_of(prediction, "work"), rows[row].divisions, 0);
            assert_between(fact_of(prediction, "imbalance"), expected - 5e-5, expected + 5e-5);
        }
}

TEST(affinity_reverses_the_better_static_deal)
{
    const char *key = "core_imbalance";
    assert_close(fact_of(job("phi7110", "affinity=compact"), key), 1.91, 0.004);
    assert_close(fact_of(job("phi7110", "affinity=compact chunk=1"), key), 1.44, 0.004);
    assert_close(fact_of(job("phi7110", "affinity=scatter"), key), 1.25, 0.004);
    assert_close(fact_of(job("phi7110", "affinity=scatter chunk=1"), key), 2.35, 0.004);
}

TEST(the_published_findings_follow_from_the_machine_files)
{
    const char *host = "xeon-e5-2690", *phi = "phi7110", *best = "schedule=dynamic chunk=30";
    assert_close(job(phi, "threads=1")->seconds / job(host, "threads=1")->seconds, 15, 0.25);
    assert_close(pm_number(&job(phi, "")->workload, PM_THREADS), 240, 0);
    assert_true(job(phi, "")->seconds > 1.5 * job(phi, best)->seconds);
    assert_close(job(phi, best)->seconds / job(host, best)->seconds, 4, 0.25);
    assert_true(job(phi, "variant=vector")->seconds < job(phi, "")->seconds);
    assert_true(job(host, "variant=vector")->seconds < job(host, "")->seconds);
}

static double learning_gain(const char *settings)
{
    const char *job = pm_arena_format(&test_arena, "variant=vector threads=2 %s", settings);
    const char *learning = pm_arena_format(&test_arena, "%s machine.core.branch_memory=30000", job);
    return test_predict("xeon-e5-2690", "factorization", job)->seconds /
           test_predict("xeon-e5-2690", "factorization", learning)->seconds;
}

TEST(a_predictor_learns_a_short_job_that_is_dealt_alike_each_time)
{
    assert_true(learning_gain("n=5000 schedule=static") > 1.03);
    assert_close(learning_gain("n=5000 schedule=dynamic"), 1, 1e-12);
    assert_close(learning_gain("n=100000 schedule=static"), 1, 1e-4);
}

TEST(stealing_counts_each_number_once)
{
    const struct pm_prediction *stolen =
        job("phi7110", "variant=vector schedule=dynamic runtime=libomp");
    const struct pm_prediction *plain = job("phi7110", "variant=vector");
    assert_close(fact_of(stolen, "work"), fact_of(plain, "work"), 0);
    assert_close(fact_of(stolen, "vector_steps"), fact_of(plain, "vector_steps"), 0);
    assert_close(fact_of(stolen, "work"),
                 16 * fact_of(plain, "vector_steps") + fact_of(plain, "scalar_steps"), 0);
}

TEST(the_leading_numbers_are_the_cheap_ones)
{
    assert_close(fact_of(job("xeon-e5-phi7110", "offload=0.5"), "offloaded_work"), 0.26, 0.03);
    assert_close(fact_of(job("xeon-e5-phi7110", "offload=0.8"), "offloaded_work"), 0.65, 0.01);
}
