#include "term/terminfo.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "core/base/memory.h"

/* Last, since term.h makes a macro of every capability's name. */
#include <curses.h>
#include <term.h>

static const char *capability(const char *name)
{
    const char *value = tigetstr(name);
    return value ? value : "";
}

/* Leaves out delays such as $<5>, which only a terminal without flow control needs. */
static void append(char *out, size_t size, const char *sequence)
{
    size_t length = strlen(out);
    for (; *sequence && length + 1 < size; sequence++) {
        const char *delay_end = strncmp(sequence, "$<", 2) == 0 ? strchr(sequence, '>') : NULL;
        if (delay_end)
            sequence = delay_end;
        else
            out[length++] = *sequence;
    }
    out[length] = '\0';
}

static void describe_screen(Terminfo *type)
{
    append(type->enter, sizeof type->enter, capability("smcup"));
    append(type->enter, sizeof type->enter, capability("civis"));

    /* Clearing is for terminals that have no second screen, or have it switched off. */
    const char *const steps[] = {capability("sgr0"), type->ansi ? "\033[r" : "",
                                 capability("clear"), capability("rmcup"), capability("cnorm")};
    for (size_t i = 0; i < COUNT(steps); i++)
        append(type->leave, sizeof type->leave, steps[i]);
}

/* False if the entry is missing or is of no use here. */
static bool describe(const char *name, Terminfo *type)
{
    int status;
    if (!name || !*name || strlen(name) >= sizeof type->name || setupterm(name, -1, &status) != OK)
        return false;
    *type = (Terminfo){0};
    snprintf(type->name, sizeof type->name, "%s", name);
    int palette = tigetnum("colors");
    type->colors = palette >= 256 ? COLORS_256 : palette >= 8 ? COLORS_8 : COLORS_NONE;
    type->addressable = *capability("cup");
    type->ansi = strncmp(capability("cup"), "\033[", 2) == 0;
    type->hardware_font =
        strstr(name, "linux") || (strncmp(name, "vt", 2) == 0 && isdigit((unsigned char)name[2]));
    type->windowed = type->ansi && !type->hardware_font && *capability("kmous");
    describe_screen(type);
    del_curterm(cur_term);
    /* An entry with more colours than 256 takes their numbers for red, green and blue. */
    return palette <= 256;
}

Terminfo terminfo_find(const char *name, ColorDepth least)
{
    static const char *const stand_ins[] = {TERMINFO_USUAL, "xterm", "vt100"};
    Terminfo own = {0};
    bool known = describe(name, &own);
    if (known && (own.colors >= least || !own.ansi))
        return own;
    for (size_t i = 0; i < COUNT(stand_ins); i++) {
        Terminfo type;
        if (!describe(stand_ins[i], &type))
            continue;
        if (known) {
            own.colors = type.colors;
            memcpy(own.name, type.name, sizeof own.name);
        }
        return known ? own : type;
    }
    return own;
}
