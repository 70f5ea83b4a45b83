/* A sweep over two axes as a heat map, with the regions of each bottleneck outlined and named. */
#include "report/chart/sweep.h"

#include <math.h>
#include <string.h>

struct plane {
    const json_t *points;
    int columns, rows; /* the first axis, and the second */
};

static const json_t *cell(struct plane plane, int column, int row)
{
    bool inside = column >= 0 && row >= 0 && column < plane.columns && row < plane.rows;
    return inside ? json_array_get(plane.points, (size_t)column * (size_t)plane.rows + (size_t)row)
                  : nullptr;
}

static bool is_limited_by(const json_t *point, const char *bottleneck)
{
    return strcmp(pm_json_get_text(point, "bottleneck"), bottleneck) == 0;
}

static void write_borders(FILE *script, struct plane plane)
{
    fputs("$borders << END\nNaN NaN 0 0\n", script);
    for (int column = 0; column < plane.columns; column++) {
        for (int row = 0; row < plane.rows; row++) {
            const char *own = pm_json_get_text(cell(plane, column, row), "bottleneck");
            if (column + 1 < plane.columns && !is_limited_by(cell(plane, column + 1, row), own))
                pm_script(script, "%g %g 0 1\n", column + 0.5, row - 0.5);
            if (row + 1 < plane.rows && !is_limited_by(cell(plane, column, row + 1), own))
                pm_script(script, "%g %g 1 0\n", column - 0.5, row + 0.5);
        }
    }
    fputs("END\n", script);
}

/* How many steps from a cell stay inside its region, in both senses of a direction. */
static int room(struct plane plane, int column, int row, int right, int up)
{
    const char *own = pm_json_get_text(cell(plane, column, row), "bottleneck");
    int steps = 1;
    while (is_limited_by(cell(plane, column + steps * right, row + steps * up), own) &&
           is_limited_by(cell(plane, column - steps * right, row - steps * up), own))
        steps++;
    return steps;
}

/* Each bottleneck is named once, in the cell that has the most of its region around it. */
static void write_names(FILE *script, struct plane plane)
{
    json_t *places = json_object(), *place = nullptr;
    const char *name = nullptr;
    for (int i = 0; i < plane.columns * plane.rows; i++) {
        int column = i / plane.rows, row = i % plane.rows;
        name = pm_json_get_text(cell(plane, column, row), "bottleneck");
        int area = *name ? room(plane, column, row, 1, 0) * room(plane, column, row, 0, 1) : 0;
        if (area > fmax(pm_json_get_number(json_object_get(places, name), "area"), 0))
            json_object_set_new(
                places, name,
                json_pack("{s:i, s:i, s:i}", "area", area, "column", column, "row", row));
    }
    json_object_foreach (places, name, place) {
        double column = pm_json_get_number(place, "column"),
               across = (column + 0.5) / plane.columns;
        const char *side = across > 0.9 ? "right" : "center";
        pm_script(script, "set label %q at %g, %g %s front boxed\n", name, column,
                  pm_json_get_number(place, "row"), across < 0.1 ? "left" : side);
    }
    json_decref(places);
}

void pm_chart_heat(FILE *script, const json_t *document)
{
    const json_t *axes = json_object_get(document, "axes"), *x = json_array_get(axes, 0),
                 *y = json_array_get(axes, 1);
    struct plane plane = { json_object_get(document, "points"),
                           (int)json_array_size(json_object_get(x, "values")),
                           (int)json_array_size(json_object_get(y, "values")) };
    struct pm_measure measure = pm_measure_of(document);
    struct pm_extent range = pm_extent_of(plane.points, measure.key);
    fputs("$cells << END\n", script);
    for (int i = 0; i < plane.columns * plane.rows; i++)
        pm_script(script, "%d %d %g\n", i / plane.rows, i % plane.rows,
                  pm_json_get_number(json_array_get(plane.points, (size_t)i), measure.key) *
                      measure.unit.scale);
    fputs("END\n", script);
    write_borders(script, plane);
    write_names(script, plane);
    pm_script_tics(script, "x", x, false, 9);
    pm_script_tics(script, "y", y, false, 14);
    pm_script_title(script, document, "what limits it where");
    pm_script(script,
              "set xlabel %q\nset ylabel %q\nset cblabel %q\nset xrange [-0.5:%g]\nset yrange "
              "[-0.5:%g]\nset cbrange [%g:%g]\n%s",
              pm_json_get_text(x, "label"), pm_json_get_text(y, "label"), measure.unit.label,
              plane.columns - 0.5, plane.rows - 0.5, range.least * measure.unit.scale * 0.999,
              range.most * measure.unit.scale * 1.001,
              measure.logarithmic ? "set logscale cb\n" : "");
    /* The colours are five of viridis, whose lightness rises evenly. */
    fputs("set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 "
          "'#fde725')\nunset key\nunset grid\n"
          "set style textbox opaque noborder\nset style fill solid border\n"
          "plot $cells using 1:($3 == $3 ? $2 : NaN):(0.5):(0.5):3 with boxxyerror lc palette lw "
          "0.5, $borders with vectors nohead lc rgb 'white' lw 3\n",
          script);
}
