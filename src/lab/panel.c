#include "lab/panel.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "draw/print.h"

enum { PAGE_ROWS = 10 };

void panel_heading(const Canvas *canvas, int y, const char *name)
{
    int x = print_within(canvas, 0, y, canvas->area.width, INK_MUTED, name) + 1;
    print_rule(canvas, x, y, canvas->area.width - x, INK_FAINT);
}

void panel_spell_name(const char *name, char *out, size_t size)
{
    size_t length = strlen(name), suffix = strlen("_dot");
    bool rate = length > suffix && strcmp(name + length - suffix, "_dot") == 0;
    snprintf(out, size, "%.*s%s", (int)(length - (rate ? suffix : 0)), name, rate ? "'" : "");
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

size_t panel_move(size_t chosen, size_t count, int which, bool wraps)
{
    const size_t strides[] = {1, 1, PAGE_ROWS, count};
    size_t stride = strides[which / 2];
    if (stride == 1 && wraps)
        return (chosen + (which % 2 ? 1 : count - 1)) % count;
    if (which % 2)
        return chosen + stride < count ? chosen + stride : count - 1;
    return chosen > stride ? chosen - stride : 0;
}
