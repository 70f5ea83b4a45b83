#include "native/probe/host.h"
#include "support/test.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static const char *host_path(const struct pm_isa *isa)
{
    const char *path = nullptr;
    assert_succeeds(pm_host_path(isa, &test_arena, &path, &test_error));
    return path;
}

static char *folder_of(const char *path)
{
    return dirname(pm_arena_format(&test_arena, "%s", path));
}

static bool can_lock(const char *folder)
{
    int descriptor = open(folder, O_RDONLY);
    bool locked = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
    close(descriptor);
    return locked;
}

TEST(each_instruction_set_has_its_own_file_in_the_cache_folder)
{
    setenv("XDG_CACHE_HOME", "/cache", true);
    assert_string_equal(folder_of(host_path(pm_isas)), "/cache/perfmodel");
    assert_string_not_equal(host_path(pm_isas), host_path(&(struct pm_isa){ .name = "other" }));
    setenv("XDG_CACHE_HOME", "", true);
    setenv("HOME", "/home", true);
    assert_string_equal(folder_of(host_path(pm_isas)), "/home/.cache/perfmodel");
}

TEST(a_stored_host_is_found_and_a_damaged_one_is_not)
{
    setenv("XDG_CACHE_HOME", folder_of(test_file("any", "")), true);
    const char *path = host_path(pm_isas);
    struct pm_arena lock = {};
    assert_false(pm_host_is_stored(path));
    assert_succeeds(pm_host_lock(path, &lock, &test_error));
    assert_false(can_lock(folder_of(path)));
    assert_succeeds(
        pm_host_store(path, &test_scenario("phi7110", nullptr, "")->node.host, &test_error));
    pm_arena_free(&lock);
    assert_true(can_lock(folder_of(path)));
    assert_true(pm_host_is_stored(path));
    assert_int_equal(truncate(path, 200), 0);
    assert_false(pm_host_is_stored(path));
    unlink(path);
    rmdir(folder_of(path));
}

TEST(a_folder_that_cannot_be_made_is_named)
{
    setenv("XDG_CACHE_HOME", test_file("plain-file", ""), true);
    assert_fails(pm_host_lock(host_path(pm_isas), &test_arena, &test_error),
                 "cannot keep 'host' here");
}
