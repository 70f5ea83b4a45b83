#include "cache/record.h"

#include "cache/inline.h"

#include <string.h>

/* What a record's first character can mean, beside the types of access. */
enum { FETCH = PM_INVALIDATE + 1, MODIFY, UNKNOWN };

static const char *const shapes[] = {
    [PM_TRACE_AUTO] = "a trace has records such as '0 1f40' (din), 'r 1f40 8' (extended din) or "
                      "' L 1f40,8' (lackey)",
    [PM_TRACE_DIN] = "a din record is a label from 0 to 5 and a hexadecimal address",
    [PM_TRACE_EXTENDED_DIN] = "an extended din record is one of r, w, i, m, c and v, a "
                              "hexadecimal address and a hexadecimal size",
    [PM_TRACE_LACKEY] = "a lackey record is one of I, L, S and M, a hexadecimal address, a comma "
                        "and a decimal size",
};

void pm_records_init(struct pm_records *records)
{
    static const char digits[] = "0123456789abcdefABCDEF";
    memset(records->pairs, -1, sizeof records->pairs);
    memset(records->digits, -1, sizeof records->digits);
    for (int i = 0; digits[i]; i++)
        records->digits[(unsigned char)digits[i]] = (int8_t)(i < 16 ? i : i - 6);
    for (const char *high = digits; *high; high++)
        for (const char *low = digits; *low; low++) {
            uint16_t pair = 0;
            memcpy(&pair, (char[]){ *high, *low }, sizeof pair);
            records->pairs[pair] = (int16_t)(16 * records->digits[(unsigned char)*high] +
                                             records->digits[(unsigned char)*low]);
        }
}

PM_INLINE bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

PM_INLINE bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

PM_INLINE const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

PM_INLINE const char *next_line(const char *at)
{
    while (!is_line_end(*at))
        at++;
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

PM_INLINE int64_t pair_at(const struct pm_records *records, const char *at)
{
    uint16_t pair = 0;
    memcpy(&pair, at, sizeof pair);
    return records->pairs[pair];
}

/* These return the end of the number, or nullptr if there is none that fits. */
PM_INLINE const char *read_hex(const struct pm_records *records, const char *at, bool is_address,
                               uint64_t *number)
{
    if (PM_RARELY((at[1] | 0x20) == 'x' && at[0] == '0'))
        at += 2;
    const char *first = at;
    uint64_t value = 0;
    /* Most addresses have eight digits or more. A negative pair makes the whole negative. */
    uint64_t eight = (uint64_t)pair_at(records, at) << 24 |
                     (uint64_t)pair_at(records, at + 2) << 16 |
                     (uint64_t)pair_at(records, at + 4) << 8 | (uint64_t)pair_at(records, at + 6);
    if (is_address && PM_USUALLY(eight <= UINT32_MAX)) {
        *number = value = eight;
        at += 8;
        if (PM_USUALLY(*at < '0'))
            return at;
    }
    for (int8_t digit = 0; (digit = records->digits[(unsigned char)*at]) >= 0; at++)
        value = value << 4 | (uint64_t)digit;
    *number = value;
    size_t length = (size_t)(at - first);
    return length - 1 < 16 || (length > 0 && strspn(first, "0") >= length - 16) ? at : nullptr;
}

PM_INLINE const char *read_decimal(const char *at, uint64_t *number)
{
    const char *first = at;
    for (*number = 0; *at >= '0' && *at <= '9' && *number <= UINT32_MAX; at++)
        *number = 10 * *number + (uint64_t)(*at - '0');
    return at > first ? at : nullptr;
}

PM_INLINE unsigned type_of(enum pm_trace_format format, char label)
{
    static const uint8_t din[] = { PM_READ, PM_WRITE, FETCH, PM_READ, PM_COPY_BACK, PM_INVALIDATE };
    if (format == PM_TRACE_DIN && PM_USUALLY((label | 1) == '1'))
        return label & 1;
    if (format == PM_TRACE_DIN)
        return label >= '0' && label <= '5' ? din[label - '0'] : UNKNOWN;
    bool lackey = format == PM_TRACE_LACKEY;
    int letter = label | 0x20;
    if (letter == 'i')
        return FETCH;
    if (letter == (lackey ? 'l' : 'r'))
        return PM_READ;
    if (letter == (lackey ? 's' : 'w'))
        return PM_WRITE;
    if (letter == 'm')
        return lackey ? MODIFY : PM_READ;
    if (!lackey && (letter == 'c' || letter == 'v'))
        return letter == 'c' ? PM_COPY_BACK : PM_INVALIDATE;
    return UNKNOWN;
}

struct record {
    unsigned type;
    uint64_t address, bytes;
};

/* Returns the next line, or nullptr if this one is no record of the format. */
PM_INLINE const char *read_record(const struct pm_records *records, enum pm_trace_format format,
                                  const char *at, struct record *record)
{
    if (format == PM_TRACE_LACKEY || PM_RARELY(*at <= ' '))
        at = skip_blanks(at);
    record->type = type_of(format, *at);
    if (PM_RARELY(record->type == UNKNOWN || (PM_RARELY(at[1] != ' ') && at[1] != '\t')))
        return nullptr;
    at = read_hex(records, PM_USUALLY(at[2] > ' ') ? at + 2 : skip_blanks(at + 2), true,
                  &record->address);
    if (!at)
        return nullptr;
    if (format == PM_TRACE_DIN) {
        record->address &= ~(uint64_t)3;
        record->bytes = 4;
    } else if (format == PM_TRACE_LACKEY) {
        at = *at == ',' ? read_decimal(skip_blanks(at + 1), &record->bytes) : nullptr;
    } else {
        at =
            is_blank(*at) ? read_hex(records, skip_blanks(at + 1), false, &record->bytes) : nullptr;
    }
    if (PM_USUALLY(at && *at == '\n'))
        return at + 1;
    return at && (is_blank(*at) || *at == '\r' || *at == '#') ? next_line(at) : nullptr;
}

PM_INLINE bool size_is_usable(struct record record)
{
    if (record.bytes == 0)
        return record.type == PM_COPY_BACK || record.type == PM_INVALIDATE || record.type == FETCH;
    return record.bytes <= PM_MAX_ACCESS_BYTES &&
           record.address + record.bytes - 1 >= record.address;
}

/* Parses until the batch is full or a line is no usable record, and returns where it stopped. */
PM_INLINE const char *read_batch(struct pm_records *records, enum pm_trace_format format,
                                 const char *at, const char *end, size_t *count)
{
    struct pm_access *access = records->batch;
    long lines = 0, fetches = 0;
    while (at < end && access < records->batch + PM_RECORD_BATCH) {
        struct record record;
        const char *next = read_record(records, format, at, &record);
        if (!next || (format != PM_TRACE_DIN && !size_is_usable(record)))
            break;
        at = next;
        lines++;
        if (format == PM_TRACE_LACKEY && record.type == MODIFY) {
            *access++ = (struct pm_access){ record.address, (uint32_t)record.bytes, PM_READ, 0 };
            record.type = PM_WRITE;
        }
        *access =
            (struct pm_access){ record.address, (uint32_t)record.bytes, (uint16_t)record.type, 0 };
        if (record.type == FETCH)
            fetches++;
        else
            access++;
    }
    records->where.line += lines;
    records->sink->instructions += (uint64_t)fetches;
    *count = (size_t)(access - records->batch);
    return at;
}

/* Blank lines, comments, and what valgrind says beside the records. */
static bool is_remark(const char *at)
{
    static const char *const marks[] = { "#", "//", ";", "==", "--", "**", "SB " };
    at = skip_blanks(at);
    for (size_t i = 0; i < PM_COUNT(marks); i++)
        if (strncmp(at, marks[i], strlen(marks[i])) == 0)
            return true;
    return is_line_end(*at);
}

static bool refuse_line(const struct pm_records *records, const char *at, struct pm_error *error)
{
    struct pm_place where = { records->where.file, records->where.line + 1, 0 };
    char shown[41] = "";
    for (size_t i = 0; i + 1 < sizeof shown && !is_line_end(at[i]); i++)
        shown[i] = (char)(at[i] == '\t' || (at[i] >= ' ' && at[i] <= '~') ? at[i] : '?');
    struct record record;
    if (records->format != PM_TRACE_AUTO && read_record(records, records->format, at, &record))
        return pm_fail(error, where,
                       "'%s': a size is from 1 B to 1 MiB, and stays within 64-bit addresses",
                       shown);
    return pm_fail(error, where, "'%s' is not a record; %s", shown, shapes[records->format]);
}

/* Deals with a line at which read_batch stopped, or the first ones. nullptr on failure. */
static const char *read_odd_line(struct pm_records *records, const char *at, struct pm_error *error)
{
    if (is_remark(at)) {
        records->where.line++;
        return next_line(at);
    }
    struct record record;
    if (records->format == PM_TRACE_AUTO)
        for (enum pm_trace_format format = PM_TRACE_DIN; format <= PM_TRACE_LACKEY; format++)
            if (read_record(records, format, at, &record)) {
                records->format = format;
                return at;
            }
    refuse_line(records, at, error);
    return nullptr;
}

bool pm_records_parse(struct pm_records *records, const char *text, const char *end,
                      struct pm_error *error)
{
    while (text && text < end) {
        struct pm_batch batch = { .accesses = records->batch };
        if (records->format == PM_TRACE_DIN)
            text = read_batch(records, PM_TRACE_DIN, text, end, &batch.count);
        else if (records->format == PM_TRACE_EXTENDED_DIN)
            text = read_batch(records, PM_TRACE_EXTENDED_DIN, text, end, &batch.count);
        else if (records->format == PM_TRACE_LACKEY)
            text = read_batch(records, PM_TRACE_LACKEY, text, end, &batch.count);
        records->access_count += batch.count;
        if (batch.count > 0 && !records->sink->consume(records->sink->context, batch, error))
            return false;
        if (text < end && batch.count < PM_RECORD_BATCH)
            text = read_odd_line(records, text, error);
    }
    return text;
}
