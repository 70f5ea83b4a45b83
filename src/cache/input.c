#include "cache/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

enum { PACKED_BYTES = 128 << 10, MAGIC_BYTES = 4, PIPE_BYTES = 1 << 20 };

struct pm_input {
    int file;
    double size_bytes, read_bytes;
    enum { PLAIN, GZIP, ZSTD } packing;
    bool in_frame; /* the archive would be cut off if it ended here */
    z_stream gzip;
    ZSTD_DStream *zstd;
    size_t at, end; /* in `packed` */
    unsigned char packed[PACKED_BYTES];
};

static bool read_raw(struct pm_input *input, void *to, size_t room, size_t *count,
                     struct pm_place where, struct pm_error *error)
{
    ssize_t got = (ssize_t)TEMP_FAILURE_RETRY(read(input->file, to, room));
    if (got < 0)
        return pm_fail(error, where, "cannot read: %s", strerror(errno));
    *count = (size_t)got;
    input->read_bytes += (double)got;
    return true;
}

static bool recognise(struct pm_input *input, struct pm_place where, struct pm_error *error)
{
    for (size_t count = 1; count > 0 && input->end < MAGIC_BYTES; input->end += count)
        if (!read_raw(input, input->packed + input->end, MAGIC_BYTES - input->end, &count, where,
                      error))
            return false;
    const unsigned char *magic = input->packed;
    if (memcmp(magic, "\x1f\x8b", 2) == 0) {
        input->packing = GZIP;
        return inflateInit2(&input->gzip, MAX_WBITS + 16) == Z_OK || pm_fail_memory(error);
    }
    bool skippable_frame = magic[0] >> 4 == 5 && memcmp(magic + 1, "\x2a\x4d\x18", 3) == 0;
    if (skippable_frame || memcmp(magic, "\x28\xb5\x2f\xfd", 4) == 0) {
        input->packing = ZSTD;
        input->zstd = ZSTD_createDStream();
        return input->zstd || pm_fail_memory(error);
    }
    return true;
}

struct pm_input *pm_input_open(const char *path, struct pm_error *error)
{
    struct pm_place where = { .file = path };
    struct pm_input *input = calloc(1, sizeof *input);
    if (!input) {
        (void)pm_fail_memory(error);
        return nullptr;
    }
    input->file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (input->file < 0 || fstat(input->file, &status) != 0) {
        (void)pm_fail(error, where, "cannot open: %s", strerror(errno));
    } else if (recognise(input, where, error)) {
        if (S_ISREG(status.st_mode))
            input->size_bytes = (double)status.st_size;
        else
            fcntl(input->file, F_SETPIPE_SZ, PIPE_BYTES); /* only quicker, so it may fail */
        return input;
    }
    pm_input_close(input);
    return nullptr;
}

void pm_input_close(struct pm_input *input)
{
    if (input->packing == GZIP)
        inflateEnd(&input->gzip);
    ZSTD_freeDStream(input->zstd);
    if (input->file >= 0)
        close(input->file);
    free(input);
}

/* These unpack what is buffered, and return what is wrong with it or nullptr. */
static const char *unpack_gzip(struct pm_input *input, char *to, size_t room, size_t *count)
{
    z_stream *stream = &input->gzip;
    stream->next_in = input->packed + input->at;
    stream->avail_in = (unsigned)(input->end - input->at);
    stream->next_out = (unsigned char *)to;
    stream->avail_out = (unsigned)room;
    int status = inflate(stream, Z_NO_FLUSH);
    input->at = input->end - stream->avail_in;
    *count = room - stream->avail_out;
    input->in_frame = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(stream);
    if (status == Z_OK || status == Z_BUF_ERROR)
        return nullptr;
    return stream->msg ? stream->msg : zError(status);
}

static const char *unpack_zstd(struct pm_input *input, void *to, size_t room, size_t *count)
{
    ZSTD_inBuffer in = { input->packed, input->end, input->at };
    ZSTD_outBuffer out = { to, room, 0 };
    size_t status = ZSTD_decompressStream(input->zstd, &out, &in);
    input->at = in.pos;
    *count = out.pos;
    input->in_frame = status != 0;
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : nullptr;
}

static bool read_packed(struct pm_input *input, char *to, size_t room, size_t *count,
                        struct pm_place where, struct pm_error *error)
{
    for (*count = 0; *count == 0;) {
        if (input->at == input->end) {
            input->at = 0;
            if (!read_raw(input, input->packed, PACKED_BYTES, &input->end, where, error))
                return false;
        }
        if (input->end == 0 && !input->in_frame)
            break;
        const char *fault = (input->packing == GZIP ? unpack_gzip(input, to, room, count)
                                                    : unpack_zstd(input, to, room, count));
        if (fault)
            return pm_fail(error, where, "the archive cannot be unpacked from here on (%s)", fault);
        if (input->end == 0 && *count == 0 && input->in_frame)
            return pm_fail(error, where, "the archive is cut off here; copy or make it again");
    }
    return true;
}

bool pm_input_read(struct pm_input *input, char *to, size_t room, size_t *count,
                   struct pm_place where, struct pm_error *error)
{
    if (input->packing != PLAIN)
        return read_packed(input, to, room, count, where, error);
    if (input->at == input->end)
        return read_raw(input, to, room, count, where, error);
    *count = input->end - input->at < room ? input->end - input->at : room;
    memcpy(to, input->packed + input->at, *count);
    input->at += *count;
    return true;
}

double pm_input_share(const struct pm_input *input)
{
    return input->size_bytes > 0 ? input->read_bytes / input->size_bytes : -1;
}
