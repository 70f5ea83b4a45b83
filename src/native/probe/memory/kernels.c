#define REAL_BYTES 8
#include "native/probe/memory/kernels.h"

#include "native/isa/isa.h"
#include "native/stream/bypass.h"

enum { PASS_BYTES = 8 * VECTOR_BYTES, LINE_BYTES = 64 };

/* Not zeros, which some CPUs move faster. */
#define FILLER ((vector){ 1, 2 } + 0.3)

INLINE vector touch(const char *at)
{
    return *(const volatile vector *)at;
}

enum move { READ, READ_THRICE, WRITE, UPDATE, MIX, BYPASS, BYPASS_MIX };

/* Every loop walks the two halves side by side, as most real ones have more than one stream. */
INLINE void walk_halves(enum move move, char *memory, size_t bytes)
{
    for (char *pass = memory; pass < memory + bytes / 2; pass += PASS_BYTES)
        foreach (i, PASS_BYTES / VECTOR_BYTES) {
            char *first = pass + i * VECTOR_BYTES, *second = first + bytes / 2;
            if (move == READ_THRICE)
                touch(first), touch(second), touch(first), touch(second);
            if (move == UPDATE)
                *(volatile vector *)first = touch(first),
                                  *(volatile vector *)second = touch(second);
            else if (move == WRITE)
                *(volatile vector *)first = FILLER;
            else if (move == BYPASS)
                store_bypassing(first, FILLER);
            else
                touch(first);
            if (move == READ || move == READ_THRICE || move == MIX)
                touch(second);
            if (move == WRITE || move == MIX)
                *(volatile vector *)second = FILLER;
            else if (move == BYPASS || move == BYPASS_MIX)
                store_bypassing(second, FILLER);
        }
    if (move == BYPASS || move == BYPASS_MIX)
        finish_bypassing();
}

#define MOVE(name, move)                                                                           \
    static void name(char *memory, size_t bytes)                                                   \
    {                                                                                              \
        walk_halves(move, memory, bytes);                                                          \
    }
MOVE(read_once, READ)
MOVE(read_thrice, READ_THRICE)
MOVE(write_once, WRITE)
MOVE(update, UPDATE)
MOVE(mix, MIX)
MOVE(bypass, BYPASS)
MOVE(bypass_mix, BYPASS_MIX)

INLINE void touch_line(const char *line)
{
    foreach (i, LINE_BYTES / VECTOR_BYTES)
        touch(line + i * VECTOR_BYTES);
}

/* The parts lie an odd number of lines apart, so that they do not share sets. Four loads take
 * turns, as a prefetcher may tell streams apart by the instruction that asks. */
static size_t read_streams(const char *memory, size_t bytes, size_t streams)
{
    if (streams == 1) {
        for (const char *pass = memory; pass < memory + bytes; pass += PASS_BYTES)
            foreach (i, PASS_BYTES / VECTOR_BYTES)
                touch(pass + i * VECTOR_BYTES);
        return bytes;
    }
    size_t part = ((bytes / streams / LINE_BYTES - 1) | 1) * LINE_BYTES;
    for (const char *line = memory; line < memory + part; line += LINE_BYTES)
        for (size_t stream = 0; stream < streams; stream += 4)
            foreach (i, 4)
                touch_line(line + (stream + i) * part);
    return part * streams;
}

INLINE size_t walk_runs(const char *memory, size_t bytes, size_t run_bytes, size_t runs_ahead)
{
    size_t stride = 2 * run_bytes + 10 * LINE_BYTES, runs = bytes / stride - runs_ahead - 1;
    for (const char *first = memory; first < memory + stride; first += stride / 2)
        for (const char *run = first; run < first + runs * stride; run += stride)
            for (const char *line = run; line < run + run_bytes; line += LINE_BYTES) {
                if (runs_ahead > 0)
                    __builtin_prefetch(line + runs_ahead * stride);
                touch_line(line);
            }
    return 2 * runs * run_bytes;
}

static size_t read_runs(const char *memory, size_t bytes, size_t run_bytes)
{
    return walk_runs(memory, bytes, run_bytes, 0);
}

static size_t prefetch_runs(const char *memory, size_t bytes, size_t run_bytes)
{
    return walk_runs(memory, bytes, run_bytes, 8);
}

const struct pm_moves PM_ISA_SYMBOL(pm_moves) = {
    .read = read_once,
    .read_thrice = read_thrice,
    .write = write_once,
    .update = update,
    .mix = mix,
    .bypass = CAN_BYPASS ? bypass : nullptr,
    .bypass_mix = CAN_BYPASS ? bypass_mix : nullptr,
    .read_streams = read_streams,
    .read_runs = read_runs,
    .prefetch_runs = prefetch_runs,
};
