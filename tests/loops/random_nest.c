/* Random nests on unsigned integers, so that even a reordered reduction must agree exactly. */
#include "base/random.h"
#include "loops/nests.h"

#include <string.h>

#define FORMAT(...) pm_arena_format(&test_arena, __VA_ARGS__)

static int between(uint64_t *seed, int least, int most)
{
    return least + (int)pm_random_below(seed, (unsigned)(most - least + 1));
}

static bool one_in(uint64_t *seed, int count)
{
    return between(seed, 1, count) == 1;
}

static char index_at(uint64_t *seed, int depth)
{
    return "ijk"[between(seed, 0, depth - 1)];
}

/* Mostly the index `usual` itself, which leaves many transformations legal. */
static const char *subscript(uint64_t *seed, int depth, int usual)
{
    int offset = 128 + (one_in(seed, 3) ? between(seed, -2, 2) : 0);
    char index = index_at(seed, depth), other = index_at(seed, depth);
    switch (between(seed, 0, 11)) {
    case 0:
        return FORMAT("%c - %c + %d", index, other, offset);
    case 1:
        return FORMAT("2 * %c + %d", index, offset);
    case 2:
        return FORMAT("N - %c + %d", index, offset);
    default:
        return FORMAT("%c + %d", "ijk"[usual < depth ? usual : depth - 1], offset);
    }
}

static const char *element(uint64_t *seed, int depth)
{
    int array = between(seed, 0, 4);
    const char *row = subscript(seed, depth, 0), *column = subscript(seed, depth, 1);
    return array == 4 ? FORMAT("c[%s]", column) : FORMAT("%c[%s][%s]", "aabb"[array], row, column);
}

static const char *block(uint64_t *seed, int depth);

static const char *statement(uint64_t *seed, int depth)
{
    const char *target = element(seed, depth), *x = element(seed, depth), *y = element(seed, depth);
    char index = index_at(seed, depth), other = index_at(seed, depth);
    switch (between(seed, 0, 13)) {
    case 0:
        return FORMAT("s += %s * (%c + 7);", x, index);
    case 1:
        return FORMAT("{ t = %s + %c; %s = t * t + 1; }", x, index, target);
    case 2:
        return FORMAT("if (%c < %c + 1) %s = %s * 5 + 1; else s *= 3;", index, other, target, x);
    case 3:
        return FORMAT("if (%s %% 3 == 0) %s += %c;", x, target, index);
    case 4:
        return FORMAT("if (c[%c + 128] %% 2 || N > 6) %s = %s * 3;", index, target, x);
    case 5:
        return FORMAT("%s += %s * %s;", target, x, y);
    case 6:
        return FORMAT("{ t = %c; for (int m = 0; m < 3; m++) t = t * 3 + %s; %s = t; }", index, x,
                      target);
    case 7:
        return one_in(seed, 2) ? FORMAT("s = %s;", x) : FORMAT("%s += s;", target);
    case 8:
        return FORMAT("if (N %% 2) %s ^= %c + 9; else %s -= 2;", target, index, x);
    default:
        return FORMAT("%s = %s * 3 + %c;", target, one_in(seed, 2) ? target : x, index);
    }
}

static const char *bound(uint64_t *seed, int depth, bool upper)
{
    const char *plain = FORMAT(upper ? "N + %d" : "%d", between(seed, -1, 1));
    if (depth == 0 || !one_in(seed, 3))
        return upper && one_in(seed, 6) ? "6" : plain;
    char index = index_at(seed, depth);
    const char *moving = one_in(seed, 4)   ? FORMAT("N - %c", index)
                         : one_in(seed, 5) ? FORMAT("2 * %c - 3", index)
                                           : FORMAT("%c + %d", index, between(seed, -1, 1) + upper);
    return one_in(seed, 3) ? FORMAT("%s(%s, %s)", upper ? "min" : "max", moving, plain) : moving;
}

static const char *loop(uint64_t *seed, int depth)
{
    char index = "ijk"[depth];
    const char *low = bound(seed, depth, false), *high = bound(seed, depth, true);
    int step = one_in(seed, 6) ? between(seed, 2, 3) : 1;
    const char *body = block(seed, depth + 1);
    if (one_in(seed, 6))
        return FORMAT("for (int %c = %s; %c >= %s; %c -= %d) {\n%s}", index, high, index, low,
                      index, step, body);
    return FORMAT("for (int %c = %s; %c < %s; %c += %d) {\n%s}", index, low, index, high, index,
                  step, body);
}

static const char *block(uint64_t *seed, int depth)
{
    const char *text = "";
    for (int count = one_in(seed, 2) ? 1 : between(seed, 1, 3); count > 0; count--) {
        bool nests =
            depth == 0 || (depth == 1 && !one_in(seed, 4)) || (depth == 2 && one_in(seed, 4));
        text = FORMAT("%s%s\n", text, nests ? loop(seed, depth) : statement(seed, depth));
    }
    return text;
}

const char *test_random_nest(uint64_t *seed, const char *name)
{
    return FORMAT("void %s(long N, unsigned a[256][256], unsigned b[256][256], unsigned c[256],\n"
                  "unsigned *s_result) {\nunsigned t, s = *s_result;\n%s"
                  "*s_result = s + a[0][0] + b[0][0] + c[0] + N;\n}\n",
                  name, block(seed, 0));
}

static const struct pm_item *pick_loop(uint64_t *seed, const struct pm_item *first,
                                       const struct pm_item *root, const struct pm_item *fallback)
{
    int count = 0;
    for (const struct pm_item *item = first; item; item = pm_item_walk(item, root))
        if (item->kind == PM_ITEM_LOOP && one_in(seed, ++count))
            fallback = item;
    return fallback;
}

const char *test_random_transform(uint64_t *seed, const struct pm_nest *nest)
{
    static const char *const single[] = { "unswitch",   "reverse",   "cycle-shrink",
                                          "distribute", "normalize", "parallel" };
    static const char *const counted[] = { "strip-mine", "unroll", "unroll-and-jam", "peel",
                                           "shift" };
    const struct pm_item *outer = pick_loop(seed, nest->body, nullptr, nest->body);
    const struct pm_item *inner = pick_loop(seed, outer->body, outer, outer);
    const char *a = outer->loop.label, *b = inner->loop.label;
    const char *c = pick_loop(seed, inner->body, inner, inner)->loop.label;
    int number = between(seed, 2, 3), signed_number = between(seed, -2, 2);
    int choice = between(seed, 0, 19);
    if (choice < 6)
        return FORMAT("%s(%s)", single[choice], a);
    if (choice < 11)
        return FORMAT("%s(%s,%d)", counted[choice - 6], a, choice < 9 ? number : signed_number);
    if (choice < 13)
        return FORMAT("interchange(%s,%s)", a, b);
    if (choice < 15)
        return FORMAT("tile(%s=%d,%s=3)", choice == 13 ? a : b, number, choice == 13 ? b : a);
    if (choice == 15)
        return FORMAT("skew(%s,%s,%d)", b, a, signed_number);
    if (choice == 16)
        return FORMAT("permute(%s,%s,%s)", c, number == 2 ? a : b, number == 2 ? b : a);
    if (choice == 17)
        return FORMAT("coalesce(%s,%s)", a, b);
    return FORMAT("fuse(%s,%s)", a,
                  outer->next && outer->next->loop.label ? outer->next->loop.label : b);
}
