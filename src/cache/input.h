/* The bytes of a file or a pipe that is plain, gzip or zstd. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* "-" is standard input. nullptr on failure. */
struct pm_input *pm_input_open(const char *path, struct pm_error *error);
void pm_input_close(struct pm_input *input);

/* Reads up to `room` bytes; `*count` is 0 only at the end. A failure is put at `where`. */
bool pm_input_read(struct pm_input *input, char *to, size_t room, size_t *count,
                   struct pm_place where, struct pm_error *error);

/* How much of the file has been read, from 0 to 1; negative for a pipe. */
double pm_input_share(const struct pm_input *input);
