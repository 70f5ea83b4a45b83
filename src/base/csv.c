#include "base/csv.h"

#include "base/file.h"
#include "base/quantity.h"

#include <csv.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES = 1 << 30, MOST_COLUMNS = 1024, MOST_ROW_BYTES = 65536, MOST_TITLE_ROWS = 100 };

struct row {
    size_t count, used;
    char *cells[MOST_COLUMNS];
    char bytes[MOST_ROW_BYTES];
};

/* One pass over the file with one separator. */
struct scan {
    const struct pm_csv_reader *reader;
    struct pm_error *error;
    struct pm_text text;
    struct pm_place where;
    unsigned char separator, header_separator;
    bool (*visit)(struct scan *scan); /* false ends the pass */
    bool stopped, failed;
    struct row row, header;
    long header_line;
    bool comma_seen, point_seen; /* as a decimal mark, beyond doubt */
    size_t row_count;
};

static char blank[] = "";

static bool is_number(const char *cell)
{
    return *cell && !cell[strspn(cell, "0123456789+-.,eE")] && strpbrk(cell, "0123456789");
}

/* "12 000,5", with any kind of space, is one number. */
static void join_digit_groups(char *cell)
{
    struct pm_label joined;
    if (strpbrk(cell, " '\xc2\xe2") && pm_number_squeeze(cell, &joined) && is_number(joined.text))
        stpcpy(cell, joined.text);
}

static void take_cell(void *text, size_t length, void *context)
{
    struct scan *scan = context;
    struct row *row = &scan->row;
    if (row->count == MOST_COLUMNS || row->used + length >= MOST_ROW_BYTES) {
        scan->stopped = scan->failed = true;
        pm_fail(scan->error, scan->where, "the row is past the limit of %d cells or %d bytes",
                MOST_COLUMNS, MOST_ROW_BYTES);
        return;
    }
    const char *start = length ? text : "";
    for (; length && strchr(" \t", *start); length--)
        start++;
    while (length && strchr(" \t", start[length - 1]))
        length--;
    char *cell = row->cells[row->count++] = row->bytes + row->used;
    *(char *)mempcpy(cell, start, length) = '\0';
    join_digit_groups(cell);
    row->used += length + 1;
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    struct scan *scan = context;
    struct row *row = &scan->row;
    while (row->count && !*row->cells[row->count - 1])
        row->count--;
    if (row->count && !scan->stopped)
        scan->stopped = !scan->visit(scan);
    row->count = row->used = 0;
}

static int is_blank(unsigned char character)
{
    return character == ' ';
}

/* Feeds the parser a line at a time, to know the line of each row. */
static bool pass(struct scan *scan, bool (*visit)(struct scan *scan))
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, scan->separator);
    csv_set_space_func(&parser, is_blank);
    scan->visit = visit;
    scan->stopped = false;
    scan->where.line = 0;
    for (const char *line = scan->text.data; *line && !scan->stopped;) {
        size_t length = strcspn(line, "\r\n");
        length += strncmp(line + length, "\r\n", 2) == 0 ? 2 : line[length] != '\0';
        scan->where.line++;
        if (csv_parse(&parser, line, length, take_cell, take_row, scan) != length)
            scan->stopped = scan->failed = !pm_fail_memory(scan->error);
        line += length;
    }
    csv_fini(&parser, take_cell, take_row, scan);
    csv_free(&parser);
    return !scan->failed;
}

/* The widest row that names a column, and of those the last above the figures. */
static bool find_header(struct scan *scan)
{
    const struct row *row = &scan->row;
    bool found = false, has_figure = false;
    for (size_t i = 0; i < row->count; i++) {
        found = found || scan->reader->is_column(row->cells[i]);
        const char *end = nullptr;
        pm_number_read(row->cells[i], &end);
        has_figure = has_figure || end != row->cells[i];
    }
    if (has_figure && scan->header.count && scan->where.line > scan->header_line)
        return false;
    if (!found)
        return scan->where.line < MOST_TITLE_ROWS;
    if (row->count < scan->header.count ||
        (row->count == scan->header.count && scan->where.line <= scan->header_line))
        return true;
    scan->header_separator = scan->separator;
    memcpy(scan->header.bytes, row->bytes, row->used);
    for (size_t i = 0; i < row->count; i++)
        scan->header.cells[i] = scan->header.bytes + (row->cells[i] - row->bytes);
    scan->header.count = row->count;
    scan->header_line = scan->where.line;
    return true;
}

static bool is_data(const struct scan *scan)
{
    return scan->where.line > scan->header_line && *scan->row.cells[0] != '#';
}

static bool depends_on_mark(const char *cell)
{
    struct pm_label by_comma, by_point;
    snprintf(by_comma.text, sizeof by_comma.text, "%s", cell);
    by_point = by_comma;
    pm_number_normalise(by_comma.text, ',');
    pm_number_normalise(by_point.text, '.');
    return strcmp(by_comma.text, by_point.text) != 0;
}

/* A mark is decimal beyond doubt if the cell reads the same whichever mark is assumed. */
static bool find_decimal_mark(struct scan *scan)
{
    for (size_t i = 0; is_data(scan) && i < scan->row.count; i++) {
        const char *cell = scan->row.cells[i], *mark = strpbrk(cell, ".,");
        if (!mark || !is_number(cell) || depends_on_mark(cell))
            continue;
        bool first_is_decimal = !strpbrk(mark + 1, ".,");
        *((*mark == ',') == first_is_decimal ? &scan->comma_seen : &scan->point_seen) = true;
    }
    return !scan->comma_seen && !scan->point_seen;
}

static bool normalise(struct scan *scan, char *cell)
{
    char mark = '\0';
    if (scan->comma_seen != scan->point_seen)
        mark = scan->comma_seen ? ',' : '.';
    /* Where semicolons part the cells, 1.000 is as likely a thousand as it is one. */
    bool doubtful =
        !mark && scan->separator == ';' && scan->header.count > 1 && depends_on_mark(cell);
    return !is_number(cell) || (!doubtful && pm_number_normalise(cell, mark)) ||
           pm_fail(scan->error, scan->where,
                   "in '%s' the mark may be for decimals or thousands; save the numbers with a "
                   "decimal point and commas between cells",
                   cell);
}

/* Above a bare column, one word is a header that names some other quantity. */
static bool is_title(const struct scan *scan)
{
    const char *first = scan->row.cells[0];
    return !scan->row_count && scan->where.line < MOST_TITLE_ROWS && scan->row.count == 1 &&
           strchr(first, ' ') && !strchr(first, ',');
}

static bool deliver_row(struct scan *scan)
{
    struct row *row = &scan->row;
    size_t count = scan->header.count ? scan->header.count : 1;
    if (!scan->header.count && (row->count > 1 || !is_number(row->cells[0])))
        return is_title(scan) ||
               pm_fail(scan->error, scan->where, "no header names a column %s; add one",
                       scan->reader->wanted);
    if (row->count > count)
        return pm_fail(scan->error, scan->where,
                       "the row has %zu cells and the header %zu; "
                       "quote a cell that holds a '%c'",
                       row->count, count, scan->separator);
    for (size_t i = 0; i < count; i++) {
        if (i >= row->count)
            row->cells[i] = blank;
        else if (!normalise(scan, row->cells[i]))
            return false;
    }
    const char *const *names =
        scan->header.count ? (const char *const *)scan->header.cells : nullptr;
    struct pm_csv_row given = { count, names, (const char *const *)row->cells, scan->where };
    scan->row_count++;
    return scan->reader->row(scan->reader->context, &given, scan->error);
}

static bool deliver(struct scan *scan)
{
    scan->failed = is_data(scan) && !deliver_row(scan);
    return !scan->failed;
}

/* The separator is the one that gives the widest header. With one column it is never a comma. */
static bool choose_separator(struct scan *scan)
{
    scan->header_separator = ';';
    for (const char *separator = ";\t,|"; *separator; separator++) {
        scan->separator = (unsigned char)*separator;
        if (!pass(scan, find_header))
            return false;
    }
    scan->separator = scan->header_separator;
    return true;
}

static bool read_rows(struct scan *scan)
{
    struct pm_place file = { .file = scan->where.file };
    if (!choose_separator(scan))
        return false;
    if (!scan->header.count && !scan->reader->allow_bare_column)
        return pm_fail(scan->error, file, "no header names a column %s; add one",
                       scan->reader->wanted);
    return pass(scan, find_decimal_mark) && pass(scan, deliver) &&
           (scan->row_count ||
            pm_fail(scan->error, file, "it has no row of figures under a column %s",
                    scan->reader->wanted));
}

bool pm_csv_read(const char *path, const struct pm_csv_reader *reader, struct pm_error *error)
{
    struct pm_arena arena = {};
    struct scan *scan = pm_arena_alloc(&arena, 1, sizeof *scan);
    if (!scan)
        return pm_fail_memory(error);
    scan->reader = reader;
    scan->error = error;
    scan->where.file = path;
    bool done = pm_file_read(path, MOST_BYTES, &arena, &scan->text, error) &&
                pm_text_decode(&scan->text, path, &arena, error) && read_rows(scan);
    pm_arena_free(&arena);
    return done;
}
