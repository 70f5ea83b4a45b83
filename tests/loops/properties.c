/* Whatever transformations are accepted, a random nest computes what it did before: when its tree
 * is interpreted, and when the C that is written is compiled beside the source. */
#include "base/process.h"
#include "base/random.h"
#include "loops/nests.h"

#include <stdlib.h>
#include <string.h>

enum { ELEMENTS = 256 * 256, TRIES = 12, MOST_ACCEPTED = 4 };

struct memory {
    uint32_t arrays[4][ELEMENTS], scalars[PM_MAX_VARIABLES];
    int64_t indices[PM_MAX_DEPTH];
};

static uint32_t *place_of(struct memory *memory, const struct pm_expr *expr)
{
    if (expr->operation == PM_OP_SCALAR)
        return &memory->scalars[expr->variable];
    int64_t offset = pm_affine_value(&expr->access->offset, memory->indices);
    assert_in_range(offset, 0, ELEMENTS - 1);
    return &memory->arrays[expr->variable][offset];
}

static uint32_t evaluate(struct memory *memory, const struct pm_expr *expr)
{
    if (expr->is_static)
        return (uint32_t)pm_expr_value(expr, memory->indices);
    if (expr->operation == PM_OP_SCALAR || expr->operation == PM_OP_ELEMENT)
        return *place_of(memory, expr);
    return (uint32_t)pm_operation_value(expr->operation, evaluate(memory, expr->operands[0]),
                                        evaluate(memory, expr->operands[1]));
}

static void execute(struct memory *memory, const struct pm_item *list)
{
    for (const struct pm_item *item = list; item; item = item->next) {
        if (item->kind == PM_ITEM_STATEMENT)
            *place_of(memory, item->statement.target) = evaluate(memory, item->statement.value);
        if (item->kind == PM_ITEM_GUARD)
            execute(memory, evaluate(memory, item->condition) ? item->body : item->otherwise);
        int64_t trips =
            item->kind == PM_ITEM_LOOP ? pm_loop_trips(&item->loop, memory->indices) : 0;
        for (int64_t i = 0; i < trips; i++) {
            memory->indices[item->depth] =
                pm_expr_value(item->loop.first, memory->indices) + i * item->loop.step;
            execute(memory, item->body);
        }
    }
}

static const struct memory *outcome(const struct pm_nest *nest, int slot)
{
    static struct memory start, memories[2];
    uint64_t seed = 1;
    for (size_t i = start.arrays[0][0] ? ELEMENTS : 0; i < ELEMENTS; i++)
        for (size_t j = 0; j < 4; j++)
            start.arrays[j][i] = (uint32_t)pm_random_next(&seed);
    memories[slot] = start;
    execute(&memories[slot], nest->body);
    return &memories[slot];
}

static const char *describe(const struct pm_workload *workload, const char *source)
{
    for (unsigned i = 0; i < workload->transform_count; i++)
        source = pm_arena_format(&test_arena, "%s%s\n", source, workload->transforms[i]);
    return source;
}

/* Tries one more transformation, and keeps it if it is accepted. */
static bool extend(uint64_t *seed, struct pm_workload *workload, struct pm_nest *nest)
{
    struct pm_nest next;
    workload->transforms[workload->transform_count++] = test_random_transform(seed, nest);
    if (pm_nest_build_symbolic(workload, &test_arena, &next, &test_error)) {
        *nest = next;
        return true;
    }
    workload->transform_count--;
    return false;
}

/* PM_NEST_SEEDS=100000 searches for longer. */
static uint64_t seed_count(uint64_t usual)
{
    const char *text = getenv("PM_NEST_SEEDS");
    return text ? strtoull(text, nullptr, 10) : usual;
}

static void check_interpreted(uint64_t number, char *accepted)
{
    uint64_t seed = number;
    struct pm_workload workload = {};
    struct pm_nest nest = {};
    const char *source = test_random_nest(&seed, "f");
    const char *settings =
        pm_arena_format(&test_arena, "N=%d reassociate=%s",
                        (int)(9 - number % 10 * (number % 3 == 0)), number % 2 ? "yes" : "no");
    assert_succeeds(test_nest_load(source, settings, &workload) &&
                    pm_nest_build(&workload, &test_arena, &nest, &test_error));
    const struct memory *expected = outcome(&nest, 0);
    for (int i = 0; i < TRIES && workload.transform_count < MOST_ACCEPTED; i++) {
        if (!extend(&seed, &workload, &nest))
            continue;
        if (memcmp(expected->arrays, outcome(&nest, 1)->arrays, sizeof expected->arrays) != 0)
            fail_msg("seed %d, %s:\n%s", (int)number, settings, describe(&workload, source));
        const char *last = workload.transforms[workload.transform_count - 1];
        size_t length = strcspn(last, "(") + 1;
        if (!memmem(accepted, strlen(accepted), last, length))
            strncat(accepted, last, length);
    }
}

TEST(accepted_transformations_keep_the_result)
{
    char accepted[512] = "";
    for (uint64_t number = 0; number < seed_count(200); number++) {
        check_interpreted(number, accepted);
        pm_arena_free(&test_arena);
    }
    size_t kinds = 0;
    for (const char *at = accepted; *at; at++)
        kinds += *at == '(';
    assert_int_equal(kinds, 17);
}

static const char driver_start[] =
    "#include <stdio.h>\n#include <string.h>\n"
    "#define min(a, b) ((a) < (b) ? (a) : (b))\n#define max(a, b) ((a) > (b) ? (a) : (b))\n"
    "typedef void nest(long, unsigned[][256], unsigned[][256], unsigned *, unsigned *);\n"
    "static struct { unsigned a[256][256], b[256][256], c[256], s; } start, x, y;\n"
    "static void compare(int seed, nest *f, nest *g) {\n"
    "  for (unsigned i = start.s ? -1 : 0; i < sizeof x / 4; i++)\n"
    "    ((unsigned *)&start)[i] = i * 2654435761u >> 7;\n"
    "  for (int n = 0; n <= 9; n += 1 + n / 2) {\n"
    "    x = y = start; f(n, x.a, x.b, x.c, &x.s); g(n, y.a, y.b, y.c, &y.s);\n"
    "    if (memcmp(&x, &y, sizeof x)) printf(\"seed %d differs at N = %d\\n\", seed, n);\n"
    "  }\n}\n";

static void run_quietly(const char *const *argv, const char *input)
{
    struct pm_process process = { argv, { input, strlen(input) }, .exit_status = 0 };
    assert_succeeds(pm_process_run(&process, &test_arena, &test_error));
    if (process.exit_status != 0 || process.output.size)
        fail_msg("%s: %s%s", argv[0], process.output.data, process.messages.data);
}

static void check_compiled(uint64_t first, uint64_t end)
{
    const char *code = driver_start, *calls = "";
    for (uint64_t number = first; number < end; number++) {
        uint64_t seed = ~number;
        struct pm_workload workload = {};
        struct pm_nest nest = {};
        const char *name = pm_arena_format(&test_arena, "f%d", (int)number), *written = "";
        const char *source = test_random_nest(&seed, name);
        assert_succeeds(test_nest_load(source, "reassociate=yes", &workload) &&
                        pm_nest_build_symbolic(&workload, &test_arena, &nest, &test_error));
        for (int i = 0; i < TRIES && workload.transform_count < MOST_ACCEPTED; i++)
            extend(&seed, &workload, &nest);
        assert_succeeds(pm_nest_write(&nest, pm_arena_format(&test_arena, "new_%s", name),
                                      &test_arena, &written, &test_error));
        code = pm_arena_format(&test_arena, "%s%s%s", code, source, written);
        calls = pm_arena_format(&test_arena, "%scompare(%d, %s, new_%s);\n", calls, (int)number,
                                name, name);
    }
    const char *program = test_file("nests", "");
    run_quietly((const char *[]){ "cc", "-xc", "-fopenmp", "-o", program, "-", nullptr },
                pm_arena_format(&test_arena, "%sint main(void) {\n%s}\n", code, calls));
    run_quietly(
        (const char *[]){ "env", "OMP_NUM_THREADS=3", "OMP_WAIT_POLICY=passive", program, nullptr },
        "");
}

TEST(written_c_computes_the_same_at_any_size)
{
    for (uint64_t first = 0; first < seed_count(50); first += 50)
        check_compiled(first, first + 50);
}
