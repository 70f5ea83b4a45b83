#include "base/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_PENDING = 4096 };
static const char *volatile pending[MOST_PENDING];

static void replace_pending(const char *old, const char *new)
{
    for (size_t i = 0; i < MOST_PENDING; i++) {
        if (pending[i] == old) {
            pending[i] = new;
            return;
        }
    }
}

/* Uses system calls alone, since a signal handler calls it. */
static void remove_path(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        unlink(path);
        return;
    }
    alignas(struct dirent64) char entries[4096];
    for (ssize_t size = 0; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            unlinkat(folder, entry->d_name, 0);
            at += entry->d_reclen;
        }
    }
    close(folder);
    rmdir(path);
}

void pm_output_abandon_all(void)
{
    for (size_t i = 0; i < MOST_PENDING; i++)
        if (pending[i])
            remove_path(pending[i]);
}

static bool cannot_write(const char *path, int cause, struct pm_error *error)
{
    return pm_fail(error, PM_NOWHERE, "cannot write %s: %s", path, strerror(cause));
}

static mode_t mode_for_new_file(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_temporary(struct pm_output *output, mode_t mode)
{
    int folder_length = (int)(basename(output->path) - output->path);
    if (snprintf(output->temporary, PATH_MAX, "%.*s.perfmodel-XXXXXX", folder_length,
                 output->path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return nullptr;
    }
    replace_pending(nullptr, output->temporary);
    int descriptor = mkostemp(output->temporary, O_CLOEXEC);
    if (descriptor < 0) {
        replace_pending(output->temporary, nullptr);
        return nullptr;
    }
    fchmod(descriptor, mode);
    return fdopen(descriptor, "w");
}

bool pm_output_open(struct pm_output *output, const char *path, struct pm_error *error)
{
    output->temporary[0] = '\0';
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        output->stream = stdout;
        stpcpy(output->path, "standard output");
        return true;
    }
    if (!*path || strlen(path) >= PATH_MAX)
        return cannot_write(path, *path ? ENAMETOOLONG : ENOENT, error);
    /* A link keeps pointing at its file, and a device or a pipe is written in place. */
    if (!realpath(path, output->path))
        stpcpy(output->path, path);
    struct stat found;
    if (stat(path, &found) != 0)
        output->stream = open_temporary(output, mode_for_new_file());
    else if (!S_ISREG(found.st_mode))
        output->stream = fopen(path, "we");
    else
        output->stream =
            access(path, W_OK) ? nullptr : open_temporary(output, found.st_mode & 0777);
    return output->stream || cannot_write(path, errno, error);
}

bool pm_output_close(struct pm_output *output, bool complete, struct pm_error *error)
{
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    int cause = errno;
    if (output->stream != stdout && fclose(output->stream) != 0 && written) {
        written = false;
        cause = errno;
    }
    if (*output->temporary) {
        if (complete && written && rename(output->temporary, output->path) != 0) {
            written = false;
            cause = errno;
        }
        if (!complete || !written)
            unlink(output->temporary);
        replace_pending(output->temporary, nullptr);
    }
    return complete && (written || cannot_write(output->path, cause, error));
}

bool pm_output_write(const char *path, struct pm_text text, struct pm_error *error)
{
    struct pm_output output;
    if (!pm_output_open(&output, path, error))
        return false;
    fwrite(text.data, 1, text.size, output.stream);
    return pm_output_close(&output, true, error);
}

bool pm_scratch_create(struct pm_scratch *scratch, struct pm_error *error)
{
    const char *folder = getenv("TMPDIR");
    snprintf(scratch->path, PATH_MAX, "%s/perfmodel-XXXXXX", folder && *folder ? folder : P_tmpdir);
    if (!mkdtemp(scratch->path))
        return cannot_write(scratch->path, errno, error);
    replace_pending(nullptr, scratch->path);
    return true;
}

void pm_scratch_remove(struct pm_scratch *scratch)
{
    remove_path(scratch->path);
    replace_pending(scratch->path, nullptr);
}
