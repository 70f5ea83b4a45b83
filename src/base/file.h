/* Whole input files. */
#pragma once

#include "base/arena.h"

/* `data` has a NUL after its `size` bytes. */
struct pm_text {
    const char *data;
    size_t size;
};

/* Reads a file or a pipe as it is, and refuses one of more than `most_bytes`. */
bool pm_file_read(const char *path, size_t most_bytes, struct pm_arena *arena, struct pm_text *text,
                  struct pm_error *error);
bool pm_descriptor_read(int descriptor, const char *name, size_t most_bytes, struct pm_arena *arena,
                        struct pm_text *text, struct pm_error *error);

/* Turns `text` into UTF-8 without a byte-order mark. */
bool pm_text_decode(struct pm_text *text, const char *path, struct pm_arena *arena,
                    struct pm_error *error);

/* `path` as seen from the folder that holds the file `from`; nullptr when memory runs out. */
const char *pm_path_beside(const char *from, const char *path, struct pm_arena *arena);

/* Does `path` end in `ending`, such as ".svg", in any letter case? */
bool pm_path_ends(const char *path, const char *ending);

/* The name without its folder and ending; nullptr when memory runs out. */
const char *pm_path_stem(const char *path, struct pm_arena *arena);
