#include "lab/prompt.h"

#include <stdio.h>
#include <string.h>

#include "core/base/utf8.h"
#include "draw/must.h"
#include "draw/print.h"

/* What the prompt's keys act on. */
typedef struct {
    Prompt *prompt;
    Error *error;
    bool refused;
} Typing;

static void remove_characters(Prompt *prompt, size_t from, size_t to)
{
    memmove(prompt->line + from, prompt->line + to, (prompt->length - to) * sizeof *prompt->line);
    prompt->length -= to - from;
    prompt->cursor = from;
}

static void insert(Prompt *prompt, uint32_t character)
{
    if (prompt->length == PROMPT_LONGEST)
        return;
    uint32_t *at = prompt->line + prompt->cursor;
    memmove(at + 1, at, (prompt->length++ - prompt->cursor++) * sizeof *at);
    *at = utf8_harmless(character);
}

void prompt_open(Prompt *prompt, const char *question, const char *initial, Answer answer,
                 void *target)
{
    *prompt = (Prompt){.answer = answer, .target = target};
    snprintf(prompt->question, sizeof prompt->question, "%s", question);
    while (initial && *initial)
        insert(prompt, utf8_next(&initial));
    prompt->offered = prompt->length > 0;
}

static void accept_line(void *target, int which)
{
    (void)which;
    Typing *typing = target;
    Prompt asked = *typing->prompt;
    Text text = {0};
    for (size_t i = 0; i < asked.length; i++)
        text_add_character(&text, asked.line[i]);
    must_succeed(!text.failed);
    typing->prompt->answer = NULL; /* first, for the answer may ask another question */
    typing->refused = !asked.answer(asked.target, text_string(&text), typing->error);
    if (typing->refused && !asked.single_key)
        *typing->prompt = asked;
    typing->prompt->offered &= !typing->refused;
    text_destroy(&text);
}

static void cancel(void *target, int which)
{
    (void)which;
    ((Typing *)target)->prompt->answer = NULL;
}

static void move(void *target, int which)
{
    Prompt *prompt = ((Typing *)target)->prompt;
    size_t at = prompt->cursor;
    const size_t places[] = {at - (at > 0), at + (at < prompt->length), 0, prompt->length};
    prompt->cursor = places[which];
    prompt->offered = false;
}

static void erase(void *target, int which)
{
    Prompt *prompt = ((Typing *)target)->prompt;
    size_t at = prompt->cursor;
    const size_t from[] = {at - (at > 0), at, 0},
                 to[] = {at, at + (at < prompt->length), prompt->length};
    remove_characters(prompt, from[which], to[which]);
    prompt->offered = false;
}

static const Action actions[] = {
    {"Enter", "accept", "accept the line", accept_line},
    {"Escape", "cancel", "leave things as they were", cancel},
    {"Left Right Home End", NULL, "move along the line", move},
    {"Backspace Delete Ctrl-U", NULL, "erase a character, or the whole line", erase},
};

const ActionTable prompt_keys = {"Typing a value or a name", actions, COUNT(actions)};

bool prompt_input(Prompt *prompt, Input input, Error *error)
{
    Typing typing = {prompt, error, false};
    if (input.kind == INPUT_CHARACTER && !input.control) {
        if (prompt->offered)
            remove_characters(prompt, 0, prompt->length);
        prompt->offered = false;
        insert(prompt, input.character);
        if (prompt->single_key)
            accept_line(&typing, 0);
    } else {
        actions_run(prompt_keys, &typing, input);
    }
    return !typing.refused;
}

typedef struct {
    char text[UTF8_LONGEST + 1];
} Letter;

static Letter letter_at(const Prompt *prompt, size_t index)
{
    Letter letter = {{0}};
    utf8_encode(index < prompt->length ? prompt->line[index] : ' ', letter.text);
    return letter;
}

void prompt_render(const Prompt *prompt, const Canvas *canvas)
{
    int width = canvas->area.width;
    int room = prompt->single_key ? width - 2 : width * 2 / 3;
    int x = print_within(canvas, 0, 0, room, INK_ACCENT, prompt->question) + 1;

    /* Scrolls so that the cursor shows. */
    size_t first = prompt->cursor;
    for (int used = x + 2; first > 0; first--) {
        used += print_width(canvas->look, letter_at(prompt, first - 1).text);
        if (used > width)
            break;
    }
    for (size_t i = first; i <= prompt->length; i++) {
        bool marked = prompt->offered ? i < prompt->length : i == prompt->cursor;
        x = print(canvas, x, 0, marked ? INK_REVERSED : INK_TEXT, letter_at(prompt, i).text);
    }
}
