#include "base/file.h"

#include "base/quantity.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <libxml/encoding.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool pm_descriptor_read(int descriptor, const char *name, size_t most_bytes, struct pm_arena *arena,
                        struct pm_text *text, struct pm_error *error)
{
    struct pm_place where = { .file = name };
    char *data = nullptr;
    size_t size = 0, room = 0;
    ssize_t got = 1;
    while (got > 0 && size <= most_bytes) {
        if (size + 1 >= room) {
            room = room ? 2 * room : 16384;
            char *larger = realloc(data, room);
            if (!larger) {
                free(data);
                return pm_fail_memory(error);
            }
            data = larger;
        }
        got = TEMP_FAILURE_RETRY(read(descriptor, data + size, room - size - 1));
        size += got > 0 ? (size_t)got : 0;
        data[size] = '\0';
    }
    int cause = errno;
    if (!pm_arena_adopt(arena, data, free))
        return pm_fail_memory(error);
    if (got < 0)
        return pm_fail(error, where, "cannot read it: %s", strerror(cause));
    *text = (struct pm_text){ data, size };
    return size <= most_bytes || pm_fail(error, where, "it is larger than the limit of %s",
                                         pm_show((double)most_bytes, PM_UNIT_BYTES).text);
}

bool pm_file_read(const char *path, size_t most_bytes, struct pm_arena *arena, struct pm_text *text,
                  struct pm_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return pm_fail(error, (struct pm_place){ .file = path }, "cannot open it: %s",
                       strerror(errno));
    bool done = pm_descriptor_read(descriptor, path, most_bytes, arena, text, error);
    close(descriptor);
    return done;
}

static bool decode_utf16(struct pm_text *text, const char *encoding, const char *path,
                         struct pm_arena *arena, struct pm_error *error)
{
    size_t left = text->size, room = 2 * text->size;
    char *from = (char *)text->data, *start = pm_arena_alloc(arena, room + 1, 1), *to = start;
    if (!start)
        return pm_fail_memory(error);
    iconv_t converter = iconv_open("UTF-8", encoding);
    bool done = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    if ((intptr_t)converter != -1)
        iconv_close(converter);
    *text = (struct pm_text){ start, (size_t)(to - start) };
    return done || pm_fail(error, (struct pm_place){ .file = path },
                           "it is not valid %s; save it as UTF-8", encoding);
}

bool pm_text_decode(struct pm_text *text, const char *path, struct pm_arena *arena,
                    struct pm_error *error)
{
    xmlCharEncoding found = xmlDetectCharEncoding((const unsigned char *)text->data,
                                                  text->size < 4 ? (int)text->size : 4);
    bool little = found == XML_CHAR_ENCODING_UTF16LE;
    if ((little || found == XML_CHAR_ENCODING_UTF16BE) &&
        !decode_utf16(text, little ? "UTF-16LE" : "UTF-16BE", path, arena, error))
        return false;
    if (strncmp(text->data, "\ufeff", 3) == 0)
        *text = (struct pm_text){ text->data + 3, text->size - 3 };
    return !memchr(text->data, 0, text->size) ||
           pm_fail(error, (struct pm_place){ .file = path }, "it is not text; save it as UTF-8");
}

const char *pm_path_beside(const char *from, const char *path, struct pm_arena *arena)
{
    const char *slash = strrchr(from, '/');
    if (*path == '/' || !slash)
        return path;
    return pm_arena_format(arena, "%.*s/%s", (int)(slash - from), from, path);
}

bool pm_path_ends(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

const char *pm_path_stem(const char *path, struct pm_arena *arena)
{
    const char *base = basename(path), *dot = strrchr(base, '.');
    return pm_arena_copy(arena, base, dot && dot > base ? (size_t)(dot - base) : strlen(base));
}
