/* How a function says that it failed, where, and what would do. */
#pragma once

#define PM_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PM_PRINTF(format_at, first) __attribute__((format(printf, format_at, first)))

/* The values are the command's exit statuses. */
enum pm_status { PM_DONE, PM_CHECK_FAILED, PM_BAD_INPUT, PM_TOO_NOISY };

struct pm_error {
    enum pm_status status;
    char message[1024]; /* "file:line:column: what was found; what would do" */
};

/* A nullptr file, and a line or column of 0, are left out of the message. */
struct pm_place {
    const char *file;
    long line, column;
};
#define PM_NOWHERE ((struct pm_place){})

void pm_error_set(struct pm_error *error, enum pm_status status, struct pm_place where,
                  const char *format, ...) PM_PRINTF(4, 5);

static inline bool pm_false(void)
{
    return false;
}

/* Fill `error` and yield false. They are macros so that analysers see the false. */
#define pm_fail_as(error, status, where, ...)                                                      \
    (pm_error_set(error, status, where, __VA_ARGS__), pm_false())
#define pm_fail(error, where, ...) pm_fail_as(error, PM_BAD_INPUT, where, __VA_ARGS__)
#define pm_fail_memory(error) pm_fail(error, PM_NOWHERE, "out of memory")
