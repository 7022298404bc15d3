/* Lines typed at the prompt of a kiosk, by a student in a lesson that has a secret. */
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "lab/lesson/tutor.h"
#include "lab/state.h"

enum { COLUMNS = 80, ROWS = 24, MOST_LINES = 8, TICK_BUDGET = 20000 };

static const char source[] =
    "title Fuzz\nmodel param m = 1 [kg], k = 1 [N/m], b = 0\nmodel coord x = 1 [m]\n"
    "model L = m x'^2 - k x^2\nmodel watch w = k x\nmodel stop when t > 0.3\nmodel draw bob (x, "
    "0)\n"
    "secret k = 1 to 2\nlock b\nviews scene, time, phase, notebook\n"
    "step A\nask \"k?\" = k within 1%\nhint H\nchoose \"Q\" \"x\", \"y\" = 1\n"
    "step B\ngate x < 0.99\nuntil rows > 1\nwrite \"W\"\n";

static void look_at(Lab *lab)
{
    static Cell cells[COLUMNS * ROWS];
    lab_render(lab, &(Screen){COLUMNS, ROWS, cells});
    for (size_t i = 0; i < COUNT(cells); i++)
        if (cells[i].character != 0 && utf8_harmless(cells[i].character) != cells[i].character)
            abort();
    for (LabRequest request; (request = lab_take_request(lab)) != LAB_WANTS_NOTHING;)
        if (request == LAB_WANTS_EDITOR || request == LAB_WANTS_RECORDING_TOGGLED)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    char *text = strndup((const char *)data, size);
    Lesson *lesson = lesson_parse("fuzz", source, strlen(source), &error);
    Lab *lab = lab_new(NULL, NULL, (LabOptions){.stepping = {.dt = 0.02}, .kiosk = true}, &error);
    if (!text || !lesson || !lab)
        abort();
    tutor_offer(lab, lesson, "Bo");
    double secret = setup_named(sim_setup(lab_sim(lab)), "k");
    const char *at = text;
    /* The picker would open every system there is, which has targets of its own. */
    for (int line = 0; *at && line < MOST_LINES && lab->chrome.focus != FOCUS_PICKER; line++) {
        lab_input(lab, (Input){.kind = INPUT_ESCAPE});
        lab_open_prompt(lab, "");
        for (uint32_t character; *at && (character = utf8_next(&at)) != '\n';)
            lab_input(lab, (Input){character == '\t' ? INPUT_TAB : INPUT_CHARACTER,
                                   .character = character});
        look_at(lab);
        lab_input(lab, (Input){.kind = INPUT_ENTER});
        if (lab->chrome.focus != FOCUS_PICKER) {
            lab_tick(lab, 0.1, TICK_BUDGET);
            look_at(lab);
        }
        const Setup *setup = sim_setup(lab_sim(lab));
        if (setup_named(setup, "k") != secret || setup_named(setup, "b") != 0)
            abort();
    }
    lab_free(lab);
    free(text);
    return 0;
}
