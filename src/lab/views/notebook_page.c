/* The notebook: its table, beside its graph. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lab/panel.h"
#include "lab/views/common.h"

enum { NUMBER_WIDTH = 4, CELL_WIDTH = 10, DIGITS = 4, LEAST_GRAPH_WIDTH = 30, HEADING_ROWS = 2 };
enum { MOST_SERIES = 4 };

typedef struct {
    Lab *lab;
    size_t chosen; /* within the page */
    size_t seen;   /* how many notes there were when it was chosen: a newer one takes its place */
    int top;
} NotebookPage;

static size_t chosen_row(const NotebookPage *view)
{
    const Notebook *notebook = lab_notebook(view->lab);
    size_t rows = notebook->notes.count - notebook->page;
    return view->seen == notebook->notes.count && view->chosen < rows ? view->chosen : rows - 1;
}

static void choose(void *target, int which)
{
    NotebookPage *view = target;
    const Notebook *notebook = lab_notebook(view->lab);
    if (notebook->notes.count > notebook->page)
        view->chosen =
            panel_move(chosen_row(view), notebook->notes.count - notebook->page, (Move)which, true);
    view->seen = notebook->notes.count;
}

static void strike(void *target, int which)
{
    (void)which;
    NotebookPage *view = target;
    char line[40];
    snprintf(line, sizeof line, "strike %zu", chosen_row(view) + 1);
    lab_order(view->lab, line);
}

static void ask_graph(void *target, int which)
{
    (void)which;
    lab_open_prompt(((NotebookPage *)target)->lab, "plot ");
}

static void toggle_line(void *target, int which)
{
    (void)which;
    Lab *lab = ((NotebookPage *)target)->lab;
    lab_order(lab, lab_notebook(lab)->fitted ? "line off" : "line on");
}

static void *create(Lab *lab)
{
    NotebookPage *view = must(calloc(1, sizeof *view));
    view->lab = lab;
    return view;
}

/* The columns of the graph are among those shown, whatever else must go. */
static size_t columns_for(const Notebook *notebook, const bool *plotted, size_t room,
                          size_t *columns)
{
    size_t count = notebook_shown_columns(notebook, notebook->page, columns);
    for (size_t i = count; i-- > 0 && count > room;) {
        if (plotted[columns[i]])
            continue;
        for (size_t k = i; k + 1 < count; k++)
            columns[k] = columns[k + 1];
        count--;
    }
    return count < room ? count : room;
}

static void draw_column(const NotebookPage *view, const Canvas *canvas, size_t column)
{
    const Notebook *notebook = lab_notebook(view->lab);
    const Measurement *heading = &notebook->columns.items[column];
    int right = canvas->area.width;
    Symbols name = symbols_of(canvas->look, heading->name);
    print_within(canvas, (int)fmax(right - print_width(canvas->look, name.text), 1), 0, right,
                 INK_STRONG, name.text);
    print_right(canvas, right, 1, INK_MUTED, symbols_of(canvas->look, heading->unit).text);
    double scale = 0;
    for (size_t i = notebook->page; i < notebook->notes.count; i++)
        scale = fmax(scale, fabs(notebook->notes.items[i].values[column]) / heading->factor);
    for (int y = HEADING_ROWS; y < canvas->area.height; y++) {
        size_t row = (size_t)(view->top + y - HEADING_ROWS);
        if (notebook->page + row >= notebook->notes.count)
            break;
        const Note *note = &notebook->notes.items[notebook->page + row];
        double value = note->values[column] / heading->factor;
        bool brief = notebook->is_setting[column] || (!heading->unit[0] && value == round(value));
        print_right(
            canvas, right, y,
            note->struck              ? INK_FAINT
            : row == chosen_row(view) ? INK_ACCENT
                                      : INK_TEXT,
            (brief ? number_brief(value, DIGITS + 1) : number_steady(value, scale, DIGITS + 1))
                .text);
    }
}

static void draw_table(NotebookPage *view, const Canvas *canvas, const size_t *columns,
                       size_t count)
{
    const Notebook *notebook = lab_notebook(view->lab);
    int rows = (int)(notebook->notes.count - notebook->page), chosen = (int)chosen_row(view);
    Canvas list = canvas_part(canvas, (Rect){0, HEADING_ROWS, canvas->area.width, rows});
    view->top = panel_scroll(view->top, chosen, chosen, rows, list.area.height);
    for (int y = 0; y < list.area.height; y++) {
        int row = view->top + y;
        bool struck = notebook->notes.items[notebook->page + (size_t)row].struck;
        panel_pointer(&list, y, row == chosen);
        print_format(&list, 1, y, INK_MUTED, "%3d%s", row + 1, struck ? "×" : "");
    }
    for (size_t k = 0; k < count; k++) {
        Canvas column = canvas_part(
            canvas, (Rect){NUMBER_WIDTH + (int)k * CELL_WIDTH, 0, CELL_WIDTH, canvas->area.height});
        draw_column(view, &column, columns[k]);
    }
    panel_scrollbar(&list, view->top, rows);
}

/* The error has two digits, and the value ends at the same place. */
static void draw_estimate(const Canvas *canvas, int y, const Measurement *estimate, double error,
                          double size)
{
    enum { MOST_DIGITS = 6 };
    double value = estimate->value / estimate->factor;
    error /= estimate->factor;
    size = fmax(size / estimate->factor, fabs(value));
    size = isfinite(error) ? fmax(size, error) : size;
    double digits = isnan(error) ? DIGITS : 2 + floor(log10(size)) - floor(log10(error));
    int shown = (int)fmax(fmin(digits, MOST_DIGITS), 2);
    print(canvas, 1, y, INK_MUTED, estimate->name);
    int x = print(canvas, 11, y, INK_ACCENT, number_steady(value, size, shown).text);
    if (!isnan(error))
        x = print_format(canvas, x, y, INK_TEXT, " ± %s", number_steady(error, size, shown).text);
    print(canvas, x + 1, y, INK_MUTED, symbols_of(canvas->look, estimate->unit).text);
}

/* The origin is shown if it is near, and the points are kept off the edges. */
static void frame(Axis *axis)
{
    *axis = axis_proper(*axis);
    double margin = (axis->high - axis->low) / 20;
    axis->low = axis->low >= 0 && axis->low <= axis->high / 2 ? 0 : axis->low - margin;
    axis->high += margin;
}

/* The values of a setting that has varied but is on neither axis. Each gives a series of points. */
typedef struct {
    size_t column, count;
    double values[MOST_SERIES];
} Grouping;

static size_t series_of(const Grouping *grouping, const Note *note)
{
    size_t series = 0;
    while (series < grouping->count && grouping->values[series] != note->values[grouping->column])
        series++;
    return series;
}

/* The count is 0 if every such setting has too many values, or some row lacks it. */
static Grouping find_grouping(const Notebook *notebook, const NotebookGraph *graph)
{
    size_t columns[MOST_MEASUREMENTS];
    size_t count = notebook_shown_columns(notebook, notebook->page, columns);
    for (size_t k = 0; k < count; k++) {
        Grouping grouping = {.column = columns[k]};
        bool serves = notebook->is_setting[columns[k]] && !graph->uses[columns[k]];
        for (size_t i = notebook->page; serves && i < notebook->notes.count; i++) {
            const Note *note = &notebook->notes.items[i];
            size_t series = series_of(&grouping, note);
            serves = series < MOST_SERIES && !isnan(note->values[columns[k]]);
            if (serves && series == grouping.count)
                grouping.values[grouping.count++] = note->values[columns[k]];
        }
        if (serves && grouping.count > 1 && grouping.count < graph->count)
            return grouping;
    }
    return (Grouping){0};
}

static void draw_points(const NotebookPage *view, const NotebookGraph *graph, const Plot *plot)
{
    static const struct {
        uint32_t fine;
        char ascii;
        Ink ink;
    } marks[MOST_SERIES] = {{U'●', 'O', INK_TEXT},
                            {U'▲', 'A', INK_GOOD},
                            {U'■', '#', INK_HEAT},
                            {U'◆', 'X', INK_WARNING}};
    const Notebook *notebook = lab_notebook(view->lab);
    Grouping grouping = find_grouping(notebook, graph);
    for (size_t i = 0; i < graph->count; i++) {
        size_t series = series_of(&grouping, &notebook->notes.items[notebook->page + i]);
        canvas_mark(&plot->inside, plot_spot(plot, graph->xs[i], graph->ys[i]),
                    canvas_glyph(&plot->inside, marks[series].fine, marks[series].ascii),
                    i == chosen_row(view) ? INK_ACCENT : marks[series].ink);
    }
    const Canvas *legend = &plot->heading;
    const Measurement *setting = &notebook->columns.items[grouping.column];
    int x = 0;
    for (size_t series = 0; series < grouping.count; series++) {
        Symbols name = symbols_of(legend->look, setting->name);
        Numeral value = number_brief(grouping.values[series] / setting->factor, DIGITS);
        int width = print_width(legend->look, name.text) + print_width(legend->look, value.text);
        if (x + width + 3 > legend->area.width)
            return;
        canvas_put(legend, x, 0, canvas_glyph(legend, marks[series].fine, marks[series].ascii),
                   marks[series].ink);
        x = 2 + print_format(legend, x + 2, 0, marks[series].ink, "%s=%s", name.text, value.text);
    }
}

static void draw_graph(const NotebookPage *view, const NotebookGraph *graph, const Canvas *canvas)
{
    Canvas rest = *canvas;
    const FittedLine *line = &graph->line;
    Series series = {graph->xs, graph->ys, graph->count, 1};
    Axis x = axis_named(graph->x.name, measurement_unit(&graph->x));
    Axis y = axis_named(graph->y.name, measurement_unit(&graph->y));
    series_span(series, &x, &y);
    frame(&x);
    frame(&y);
    if (isfinite(line->slope.value)) {
        Canvas figures = take_bottom(&rest, 2);
        draw_estimate(&figures, 0, &line->slope, line->slope_error, 0);
        draw_estimate(&figures, 1, &line->intercept, line->intercept_error, fmax(y.high, -y.low));
    } else if (lab_notebook(view->lab)->fitted) {
        say_below(&rest, INK_WARNING, "A line needs two different values across.");
    }
    Plot plot = plot_begin(&rest, x, y);
    plot_line(&plot, plot.x.low, line->slope.value * plot.x.low + line->intercept.value,
              plot.x.high, line->slope.value * plot.x.high + line->intercept.value, ink_series(1));
    draw_points(view, graph, &plot);
}

static void render(void *target, const Canvas *canvas)
{
    NotebookPage *view = target;
    const Notebook *notebook = lab_notebook(view->lab);
    if (notebook->notes.count == notebook->page) {
        explain_absence(canvas, "The notebook is empty",
                        "Measure something: with the stopwatch (S), a photogate (G), the cursor of "
                        "a plot (C) or a view that gives a figure. Then press W to write it down, "
                        "with the settings that it was taken at.");
        return;
    }
    NotebookGraph graph;
    Error error;
    bool drawn = notebook_graph(notebook, &graph, &error);
    int width = canvas->area.width, most = (int)fmin(width * 0.45, width - LEAST_GRAPH_WIDTH);
    size_t columns[MOST_MEASUREMENTS];
    size_t count =
        columns_for(notebook, graph.uses,
                    (size_t)fmax(floor((most - NUMBER_WIDTH) / (double)CELL_WIDTH), 2), columns);
    int split = NUMBER_WIDTH + (int)count * CELL_WIDTH + 2;
    Canvas table = canvas_part(canvas, (Rect){0, 0, split, canvas->area.height});
    Canvas right = canvas_part(canvas, (Rect){split, 0, width - split - 1, canvas->area.height});
    draw_table(view, &table, columns, count);
    if (drawn)
        draw_graph(view, &graph, &right);
    else
        explain_absence(&right, "No graph", error.message);
}

static const Action actions[] = {{"g", "graph", "type what to plot against what", ask_graph},
                                 {"f", "fit", "fit a line, or take it away", toggle_line},
                                 {"d", "strike out", "strike the row out, or back in", strike},
                                 {"Up Down PageUp PageDown", "row", "choose a row", choose}};

const ViewKind notebook_view = {.name = "notebook",
                                .title = "The notebook's page",
                                .key = 'O',
                                .wide = true,
                                .fills = true,
                                .actions = actions,
                                .action_count = COUNT(actions),
                                .create = create,
                                .destroy = free,
                                .render = render};
