#include "base/quantity.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

struct suffix {
    enum pm_unit unit;
    const char *text;
    double multiplier, divisor; /* apart, so that 290ns is the double nearest to 290e-9 */
    bool in_cycles;
    bool printed; /* those of a unit are listed from the smallest up */
};

static const struct suffix suffixes[] = {
    { PM_UNIT_NONE, "", 1, 1, false, true },
    { PM_UNIT_NONE, "%", 1, 100, false, false },
    { PM_UNIT_BYTES, "B", 1, 1, false, true },
    { PM_UNIT_BYTES, "KiB", 0x1p10, 1, false, true },
    { PM_UNIT_BYTES, "MiB", 0x1p20, 1, false, true },
    { PM_UNIT_BYTES, "GiB", 0x1p30, 1, false, true },
    { PM_UNIT_BYTES, "TiB", 0x1p40, 1, false, true },
    { PM_UNIT_BYTES, "bytes", 1, 1, false, false },
    { PM_UNIT_BYTES, "KB", 0x1p10, 1, false, false },
    { PM_UNIT_BYTES, "MB", 0x1p20, 1, false, false },
    { PM_UNIT_BYTES, "GB", 0x1p30, 1, false, false },
    { PM_UNIT_BYTES, "TB", 0x1p40, 1, false, false },
    { PM_UNIT_BYTES, "K", 0x1p10, 1, false, false },
    { PM_UNIT_BYTES, "M", 0x1p20, 1, false, false },
    { PM_UNIT_BYTES, "G", 0x1p30, 1, false, false },
    { PM_UNIT_HERTZ, "Hz", 1, 1, false, true },
    { PM_UNIT_HERTZ, "kHz", 1e3, 1, false, true },
    { PM_UNIT_HERTZ, "MHz", 1e6, 1, false, true },
    { PM_UNIT_HERTZ, "GHz", 1e9, 1, false, true },
    { PM_UNIT_DURATION, "ps", 1, 1e12, false, false },
    { PM_UNIT_DURATION, "ns", 1, 1e9, false, true },
    { PM_UNIT_DURATION, "us", 1, 1e6, false, true },
    { PM_UNIT_DURATION, "ms", 1, 1e3, false, true },
    { PM_UNIT_DURATION, "s", 1, 1, false, true },
    { PM_UNIT_DURATION, "\u00b5s", 1, 1e6, false, false },
    { PM_UNIT_DURATION, "\u03bcs", 1, 1e6, false, false },
    { PM_UNIT_DURATION, "sec", 1, 1, false, false },
    { PM_UNIT_DURATION, "seconds", 1, 1, false, false },
    { PM_UNIT_DURATION, "min", 60, 1, false, false },
    { PM_UNIT_DURATION, "cycles", 1, 1, true, true },
    { PM_UNIT_DURATION, "cycle", 1, 1, true, false },
    { PM_UNIT_DURATION, "cy", 1, 1, true, false },
    { PM_UNIT_RATE, "B/s", 1, 1, false, true },
    { PM_UNIT_RATE, "kB/s", 1e3, 1, false, true },
    { PM_UNIT_RATE, "MB/s", 1e6, 1, false, true },
    { PM_UNIT_RATE, "GB/s", 1e9, 1, false, true },
    { PM_UNIT_RATE, "TB/s", 1e12, 1, false, true },
    { PM_UNIT_RATE, "KiB/s", 0x1p10, 1, false, false },
    { PM_UNIT_RATE, "MiB/s", 0x1p20, 1, false, false },
    { PM_UNIT_RATE, "GiB/s", 0x1p30, 1, false, false },
    { PM_UNIT_RATE, "TiB/s", 0x1p40, 1, false, false },
    { PM_UNIT_RATE, "B/cycle", 1, 1, true, true },
    { PM_UNIT_RATE, "B/cy", 1, 1, true, false },
    { PM_UNIT_RATE, "bytes/cycle", 1, 1, true, false },
    { PM_UNIT_FLOPS, "FLOP/s", 1, 1, false, true },
    { PM_UNIT_FLOPS, "MFLOP/s", 1e6, 1, false, true },
    { PM_UNIT_FLOPS, "GFLOP/s", 1e9, 1, false, true },
    { PM_UNIT_FLOPS, "MFLOPS", 1e6, 1, false, false },
    { PM_UNIT_FLOPS, "GFLOPS", 1e9, 1, false, false },
    { PM_UNIT_FLOPS, "TFLOPS", 1e12, 1, false, false },
    { PM_UNIT_FLOPS, "TFLOP/s", 1e12, 1, false, false },
};

static const char *const examples[] = {
    [PM_UNIT_NONE] = "a plain number, such as 2000 or 0.5",
    [PM_UNIT_BYTES] = "a size, such as 64B, 512KiB or 8GiB",
    [PM_UNIT_HERTZ] = "a frequency, such as 1.1GHz",
    [PM_UNIT_DURATION] = "a time, such as 24cycles or 290ns",
    [PM_UNIT_RATE] = "a rate, such as 32B/cycle or 352GB/s",
    [PM_UNIT_FLOPS] = "a rate, such as 58GFLOP/s",
};

/* A number, or a power such as 2^20. */
static double read_power(const char *text, const char **end)
{
    double number = pm_number_read(text, end);
    if (*end == text || **end != '^')
        return number;
    const char *exponent = *end + 1;
    number = copysign(pow(fabs(number), pm_number_read(exponent, end)), number);
    if (*end == exponent)
        *end = text;
    return number;
}

static const struct suffix *find_suffix(enum pm_unit unit, const char *text)
{
    for (size_t i = 0; i < PM_COUNT(suffixes); i++)
        if (suffixes[i].unit == unit && strcasecmp(suffixes[i].text, text) == 0)
            return &suffixes[i];
    return nullptr;
}

bool pm_quantity_parse(const char *text, enum pm_unit unit, const char *name, struct pm_place where,
                       struct pm_quantity *quantity, struct pm_error *error)
{
    struct pm_label plain;
    if (!pm_number_squeeze(text, &plain))
        return pm_fail(error, where, "%s is too long; write %s", name, examples[unit]);
    if (!pm_number_normalise(plain.text, 0))
        return pm_fail(error, where,
                       "%s is '%s', where the comma may mark decimals or thousands; "
                       "write a decimal point and no thousands marks",
                       name, text);
    const char *rest = nullptr;
    double number = read_power(plain.text, &rest);
    if (rest == plain.text)
        return pm_fail(error, where, "%s is '%s'; write %s", name, text, examples[unit]);
    if (unit == PM_UNIT_RATE && *rest && strchr("KMGT", *rest) && strcmp(rest + 1, "b/s") == 0)
        return pm_fail(error, where, "%s is '%s', which may be bits or bytes; write it in %cB/s",
                       name, text, *rest);
    const struct suffix *suffix = find_suffix(number == 0 && !*rest ? PM_UNIT_NONE : unit, rest);
    if (!suffix)
        return pm_fail(error, where, "%s is '%s', which has %s unit; write %s", name, text,
                       *rest ? "the wrong" : "no", examples[unit]);
    *quantity =
        (struct pm_quantity){ number * suffix->multiplier / suffix->divisor, suffix->in_cycles };
    return isfinite(quantity->number) ||
           pm_fail(error, where, "%s is '%s', which is too large", name, text);
}

static double in_suffix(double number, const struct suffix *suffix)
{
    return number * suffix->divisor / suffix->multiplier;
}

/* The largest printed unit that leaves at least 1; with `whole`, one that leaves no fraction. */
static const struct suffix *best_suffix(struct pm_quantity quantity, enum pm_unit unit, bool whole)
{
    const struct suffix *best = nullptr;
    for (size_t i = 0; i < PM_COUNT(suffixes); i++) {
        const struct suffix *suffix = &suffixes[i];
        if (suffix->unit != unit || !suffix->printed || suffix->in_cycles != quantity.in_cycles)
            continue;
        double scaled = fabs(in_suffix(quantity.number, suffix));
        if (!best || (scaled >= 0.9995 && (!whole || scaled == floor(scaled))))
            best = suffix;
    }
    return best ? best : suffixes;
}

struct pm_label pm_show(double number, enum pm_unit unit)
{
    struct pm_label label = { "-" };
    if (!isfinite(number))
        return label;
    const struct suffix *suffix = best_suffix((struct pm_quantity){ number, false }, unit, false);
    double scaled = in_suffix(number, suffix);
    bool in_full = fabs(scaled) >= 999.5 && fabs(scaled) < 1e15;
    snprintf(label.text, sizeof label.text, in_full ? "%.0f%s%s" : "%.3g%s%s", scaled,
             *suffix->text ? " " : "", suffix->text);
    return label;
}

struct pm_label pm_quantity_spell(struct pm_quantity quantity, enum pm_unit unit)
{
    struct pm_label label;
    const struct suffix *suffix = best_suffix(quantity, unit, unit == PM_UNIT_BYTES);
    double scaled = in_suffix(quantity.number, suffix);
    snprintf(label.text, sizeof label.text, "%.*g%s", scaled == floor(scaled) ? 16 : 15, scaled,
             suffix->text);
    return label;
}
