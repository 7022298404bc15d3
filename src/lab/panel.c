#include "lab/panel.h"

#include <math.h>

#include "draw/print.h"
#include "draw/symbols.h"

enum { PAGE_ROWS = 10, UNIT_WIDTH = 5 };

void panel_heading(const Canvas *canvas, int y, const char *name)
{
    int x = print_within(canvas, 0, y, canvas->area.width, INK_MUTED, name) + 1;
    print_rule(canvas, x, y, canvas->area.width - x, INK_FAINT);
}

/* A long unit pushes the figure left, and a long name pushes it right. */
int panel_row(const Canvas *canvas, int y, PanelRow row)
{
    Look look = canvas->look;
    Symbols name = symbols_of(look, row.name), unit = symbols_of(look, row.unit);
    int figure_width = print_width(look, row.figure), unit_width = print_width(look, unit.text);
    int last = canvas->area.width - unit_width - (unit_width > 0) - figure_width;
    int x = (int)fmin(last, fmax(canvas->area.width - UNIT_WIDTH - 1 - figure_width,
                                 3 + print_width(look, name.text)));
    print_within(canvas, 2, y, x - 3, row.name_ink, name.text);
    print(canvas, print(canvas, x, y, row.figure_ink, row.figure) + 1, y, INK_MUTED, unit.text);
    return x;
}

Ink panel_pointer(const Canvas *canvas, int y, bool chosen)
{
    if (chosen)
        print(canvas, 0, y, INK_ACCENT, "▸");
    return chosen ? INK_ACCENT : INK_TEXT;
}

int panel_scroll(int top, int from, int to, int count, int height)
{
    top = top > from ? from : top;
    top = top <= to - height ? to - height + 1 : top;
    top = top > count - height ? count - height : top;
    return top < 0 ? 0 : top;
}

void panel_scrollbar(const Canvas *canvas, int top, int count)
{
    int height = canvas->area.height;
    if (count <= height)
        return;
    int length = (int)fmax(1, (double)height * height / count);
    int start = (int)lround((double)(height - length) * top / (count - height));
    for (int y = start; y < start + length; y++)
        canvas_put(canvas, canvas->area.width - 1, y, canvas_glyph(canvas, U'┃', '|'), INK_FAINT);
}

size_t panel_move(size_t chosen, size_t count, Move move, bool wraps)
{
    const size_t strides[] = {1, PAGE_ROWS, count};
    size_t stride = strides[move / 2];
    if (stride == 1 && wraps)
        return (chosen + (move % 2 ? 1 : count - 1)) % count;
    if (move % 2)
        return chosen + stride < count ? chosen + stride : count - 1;
    return chosen > stride ? chosen - stride : 0;
}
