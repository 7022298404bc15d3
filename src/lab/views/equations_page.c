/* What `pendula derive` prints, with the value of each quantity beside it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/derivation/sheet.h"
#include "lab/views/common.h"

enum { MOST_COORDINATES = 200, VALUE_WIDTH = 9, WIDTH_FOR_VALUES = 36, INDENT = 2, HANGING = 4 };

/* A row of the page as it was last laid out. */
typedef struct {
    const Line *line; /* NULL for a blank row */
    const char *text;
    bool opens, closes; /* it is the line's first row, or its last */
} Row;

typedef struct {
    Lab *lab;
    Derivation *derivation; /* NULL if there is none */
    Error refusal;
    Readings readings;
    double *largest; /* for each line, so that its value keeps its decimals */
    Sheet sheet;
    Glyphs glyphs;
    int width; /* that the rows were broken to; 0 if they need laying out */
    Arena arena;
    LIST(Row) rows;
    int top, height;
    bool stale;
} Page;

static void forget(Page *view)
{
    sheet_destroy(&view->sheet);
    readings_destroy(&view->readings);
    derivation_free(view->derivation);
    free(view->largest);
    view->derivation = NULL;
    view->largest = NULL;
    view->width = 0;
}

static void derive(Page *view)
{
    const Sim *sim = lab_sim(view->lab);
    forget(view);
    if (!system_equations(sim_system(sim)) ||
        is_small_enough(sim, MOST_COORDINATES, "derive", &view->refusal))
        view->derivation =
            derivation_new(sim_system(sim), sim_setup(sim), EFFORT_PROMPT, &view->refusal);
    if (view->derivation)
        must_succeed(readings_init(&view->readings, view->derivation));
}

static void add_rows(Page *view, const Line *line, Look look, int width)
{
    Text broken = {0};
    if (line->kind == LINE_FORMULA)
        notation_wrap(NOTATION_UNICODE, line->text, (size_t)width, "\n", &broken);
    else
        text_add(&broken, line->text);
    const char *at = text_string(&broken);
    for (bool opens = true; *at; opens = false) {
        size_t length = strcspn(at, "\n");
        char *text = must(arena_string(&view->arena, at, length < 1000 ? length : 1000));
        /* What is still too long breaks at a space, if it has one. */
        for (char *space; print_width(look, text) > width && (space = strrchr(text, ' '));)
            *space = '\0';
        at += strlen(text);
        at += *at == ' ' || *at == '\n';
        must_succeed(LIST_ADD(view->rows, (Row){line, text, opens, *at == '\0'}));
    }
    text_destroy(&broken);
}

static int formula_width(int width)
{
    int room = width - INDENT - HANGING - (width >= WIDTH_FOR_VALUES ? VALUE_WIDTH + 2 : 0);
    return room > 8 ? room : 8;
}

static void lay_out(Page *view, const Canvas *canvas)
{
    if (view->width == canvas->area.width && view->glyphs == canvas->look.glyphs)
        return;
    view->width = canvas->area.width;
    view->glyphs = canvas->look.glyphs;
    sheet_destroy(&view->sheet);
    must_succeed(sheet_init(&view->sheet, view->derivation,
                            view->glyphs == GLYPHS_ASCII ? NOTATION_TEXT : NOTATION_UNICODE,
                            &view->readings));
    arena_destroy(&view->arena);
    view->rows.count = 0;
    for (size_t i = 0; i < view->sheet.lines.count; i++) {
        const Line *line = &view->sheet.lines.items[i];
        if (line->kind == LINE_HEADING && i > 0)
            must_succeed(LIST_ADD(view->rows, (Row){0}));
        add_rows(view, line, canvas->look,
                 line->kind == LINE_FORMULA ? formula_width(view->width)
                                            : view->width - INDENT - 2);
    }
    if (!view->largest)
        view->largest = must(array_new(view->sheet.lines.count, sizeof *view->largest));
}

static void scroll_by(Page *view, int rows)
{
    int last = (int)view->rows.count - view->height;
    view->top += rows;
    view->top = view->top > last ? last : view->top;
    view->top = view->top < 0 ? 0 : view->top;
}

static void scroll(void *target, int which)
{
    Page *view = target;
    scroll_by(view, (which % 2 ? -1 : 1) * (view->height / 2 + 1));
}

static void point(void *target, Input input)
{
    if (input.kind == INPUT_SCROLL_UP || input.kind == INPUT_SCROLL_DOWN)
        scroll_by(target, input.kind == INPUT_SCROLL_UP ? -3 : 3);
}

static void *create(Lab *lab)
{
    Page *view = must(calloc(1, sizeof *view));
    view->lab = lab;
    derive(view);
    return view;
}

static void destroy(void *target)
{
    Page *view = target;
    forget(view);
    arena_destroy(&view->arena);
    free(view->rows.items);
    free(view);
}

static void changed(void *target, RunChange change)
{
    ((Page *)target)->stale |= change != RUN_REWOUND;
}

static void catch_up(Page *view)
{
    if (view->derivation && !derivation_suits(view->derivation, sim_setup(lab_sim(view->lab))))
        derive(view);
    else if (view->largest)
        memset(view->largest, 0, view->sheet.lines.count * sizeof *view->largest);
    view->stale = false;
}

/* An equation of motion has no value of its own, so it shows that of its acceleration. */
static void draw_value(Page *view, const Canvas *canvas, int y, int free_from, const Line *line)
{
    if (!line->value || !isfinite(*line->value) || canvas->area.width < WIDTH_FOR_VALUES)
        return;
    double *largest = &view->largest[line - view->sheet.lines.items];
    *largest = fmax(*largest, fabs(*line->value));
    int right = canvas->area.width - 2;
    print_right(canvas, right, y, INK_ACCENT, number_steady(*line->value, *largest, 4).text);
    if (right - VALUE_WIDTH - print_width(canvas->look, line->symbol) > free_from + 1)
        print_right(canvas, right - VALUE_WIDTH, y, INK_MUTED, line->symbol);
}

static void draw_row(Page *view, const Canvas *canvas, int y, const Row *row)
{
    if (!row->line)
        return;
    if (row->line->kind == LINE_HEADING) {
        print(canvas, 1, y, INK_STRONG, row->text);
    } else if (row->line->kind == LINE_REMARK) {
        print(canvas, INDENT, y, INK_MUTED, row->text);
    } else {
        int end = print(canvas, INDENT + (row->opens ? 0 : HANGING), y, INK_TEXT, row->text);
        if (row->closes)
            draw_value(view, canvas, y, end, row->line);
    }
}

static void draw_scroll_bar(const Page *view, const Canvas *canvas)
{
    double rows = (double)view->rows.count;
    for (int y = 0; rows > view->height && y < view->height; y++) {
        double row = (y + 0.5) / view->height * rows, slack = rows / view->height / 2;
        bool shown = row + slack > view->top && row - slack < view->top + view->height;
        canvas_put(canvas, canvas->area.width - 1, y,
                   shown ? canvas_glyph(canvas, U'┃', '#') : canvas_glyph(canvas, U'│', '|'),
                   shown ? INK_MUTED : INK_FAINT);
    }
}

static void render(void *target, const Canvas *canvas)
{
    Page *view = target;
    if (view->stale)
        catch_up(view);
    if (!view->derivation) {
        explain_absence(canvas, "No equations to show", view->refusal.message);
        return;
    }
    if (canvas->area.width == 0)
        return;
    lay_out(view, canvas);
    view->height = canvas->area.height;
    scroll_by(view, 0);
    readings_take(&view->readings, lab_sim(view->lab));
    for (int y = 0; y < view->height && view->top + y < (int)view->rows.count; y++)
        draw_row(view, canvas, y, &view->rows.items[view->top + y]);
    draw_scroll_bar(view, canvas);
}

static const Action actions[] = {{"d u PageDown PageUp", "scroll", "scroll down or up", scroll}};

const ViewKind equations_view = {.name = "equations",
                                 .title = "Equations",
                                 .wide = true,
                                 .actions = actions,
                                 .action_count = COUNT(actions),
                                 .create = create,
                                 .destroy = destroy,
                                 .render = render,
                                 .changed = changed,
                                 .point = point};
