/* Keys, the mouse, resizes and time in any order, against a lab that may write no file. */
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "lab/lab.h"

enum { MOST_COLUMNS = 140, MOST_ROWS = 40, MOST_BYTES = 64, TICK_BUDGET = 20000 };

/* Bytes from 0x80 up stand for these, by their remainder; those below are characters. */
enum { EVENT_TICK = INPUT_SCROLL_DOWN + 1, EVENT_RESIZE, EVENT_COUNT };

/* Quick to start: a picture with every kind of setting to edit, and a model with no picture. */
static const char models[][320] = {
    "param m = 1 [kg], l = 20 [cm], g = 9.81\nhide g\nrequire m > 0\ncoord a = 1 [rad], x = 0\n"
    "r = (x + l sin(a), -l cos(a), x)\nT = m |r'|^2/2\nV = m g r.y + x^2\nstop when t > 0.3\n"
    "watch w = 1/x\ndraw spring (0, 0, 0), r\ndraw bob r, m\ndraw trail r\npreset p: a = 2\n",
    "coord x = 1\nL = x'^2 - x^2\nstop when t > 0.3\n"};

static void check_cells(const Screen *screen)
{
    for (int i = 0; i < screen->columns * screen->rows; i++) {
        uint32_t character = screen->cells[i].character;
        if (character != 0 && utf8_harmless(character) != character)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Cell cells[MOST_COLUMNS * MOST_ROWS];
    Screen screen = {80, 24, cells};
    Error error;
    const char *source = models[size % COUNT(models)];
    System *system = system_from_text("fuzz.mech", source, strlen(source), &error);
    LabOptions options = {.stepping = {.dt = size % 8 < 2 ? 0 : 0.02}, .kiosk = true};
    Lab *lab = system ? lab_new(system, NULL, options, &error) : NULL;
    if (!lab)
        abort();

    for (size_t i = 0; i < size && i < MOST_BYTES; i++) {
        int event = data[i] < 0x80 ? INPUT_CHARACTER : data[i] % EVENT_COUNT;
        int x = data[(i + 1) % size], y = data[(i + 2) % size];
        if (event == EVENT_RESIZE)
            screen = (Screen){1 + x % MOST_COLUMNS, 1 + y % MOST_ROWS, cells};
        else if (event == EVENT_TICK)
            lab_tick(lab, x / 255.0, TICK_BUDGET);
        else
            lab_input(lab, (Input){(InputKind)event, event == INPUT_CHARACTER ? data[i] : 0,
                                   event != INPUT_CHARACTER && data[i] >= 0xE0, data[i] < ' ',
                                   x % screen.columns, y % screen.rows});
        if (i % 4 == 0 || i + 1 == size) {
            lab_render(lab, &screen);
            check_cells(&screen);
        }
        LabRequest request = lab_take_request(lab);
        if (request == LAB_WANTS_EDITOR || request == LAB_WANTS_RECORDING_TOGGLED)
            abort();
    }
    lab_free(lab);
    return 0;
}
