/* Runs the fuzzer's seeds, and every input that once broke a parser. */
#include "base/output.h"
#include "fuzz/targets.h"
#include "support/test.h"

#include <glob.h>

static void release_glob(void *found)
{
    globfree(found);
}

static void remove_folder(void *folder)
{
    pm_scratch_remove(folder);
}

static void replay(const struct fuzz_target *target, const char *folder)
{
    glob_t *found = pm_arena_alloc(&test_arena, 1, sizeof *found);
    const char *pattern = pm_arena_format(&test_arena, "tests/fuzz/cases/%s/*", target->name);
    assert_int_equal(glob(test_source_path(pattern), 0, nullptr, found), 0);
    assert_true(pm_arena_adopt(&test_arena, found, release_glob));
    for (size_t index = 0; index < found->gl_pathc; index++) {
        struct pm_text text;
        assert_succeeds(
            pm_file_read(found->gl_pathv[index], 1 << 20, &test_arena, &text, &test_error));
        const char *broken = fuzz_run(target, folder, text.data, text.size);
        if (broken)
            fail_msg("%s: not true: %s", found->gl_pathv[index], broken);
    }
}

TEST(kept_cases_break_nothing)
{
    static struct pm_scratch folder;
    assert_succeeds(pm_scratch_create(&folder, &test_error));
    assert_true(pm_arena_adopt(&test_arena, &folder, remove_folder));
    for (size_t index = 0; index < fuzz_target_count; index++)
        replay(&fuzz_targets[index], folder.path);
}
