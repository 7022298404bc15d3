#include "lab/prompt.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/base/utf8.h"
#include "draw/must.h"
#include "draw/print.h"
#include "lab/secrecy.h"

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

bool is_yes(const char *answer)
{
    return strcasecmp(answer, "y") == 0;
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

static Text line_up_to(const Prompt *prompt, size_t end)
{
    Text text = {0};
    for (size_t i = 0; i < end; i++)
        text_add_character(&text, prompt->line[i]);
    must_succeed(!text.failed);
    return text;
}

void completions_offer(Completions *completions, const char *word)
{
    if (completions->count < MOST_COMPLETIONS && strlen(word) < sizeof *completions->words &&
        strncasecmp(word, completions->stem, strlen(completions->stem)) == 0)
        snprintf(completions->words[completions->count++], sizeof *completions->words, "%s", word);
}

/* Returns where the word that they would finish starts. */
static size_t find_completions(const Prompt *prompt, Completions *completions)
{
    size_t end = prompt->cycled ? prompt->stem_end : prompt->length;
    Text line = line_up_to(prompt, end);
    size_t stem = line.length;
    while (stem > 0 && !strchr(" ,=()^*/+<>", line.bytes[stem - 1]))
        stem--;
    *completions = (Completions){.stem = text_string(&line) + stem};
    if (prompt->complete)
        prompt->complete(prompt->target, text_string(&line), completions);
    size_t start = utf8_count(text_string(&line), stem);
    completions->stem = NULL;
    text_destroy(&line);
    return start;
}

/* A word that is the only choice is finished; otherwise each press gives the next. */
static void complete_word(void *target, int which)
{
    (void)which;
    Prompt *prompt = ((Typing *)target)->prompt;
    Completions completions;
    size_t start = find_completions(prompt, &completions);
    if (completions.count == 0)
        return;
    prompt->stem_end = prompt->cycled ? prompt->stem_end : prompt->length;
    remove_characters(prompt, start, prompt->length);
    for (const char *word = completions.words[prompt->cycled++ % completions.count]; *word;)
        insert(prompt, utf8_next(&word));
    if (completions.count == 1) {
        insert(prompt, ' ');
        prompt->cycled = 0;
    }
}

void prompt_advise(const Prompt *prompt, Text *out)
{
    Completions completions;
    size_t start = find_completions(prompt, &completions);
    if (completions.advice[0] && (start == prompt->length || completions.count <= (start == 0))) {
        text_add(out, completions.advice);
        text_add(out, completions.count > 0 && start > 0 ? "\n" : "");
    }
    for (size_t i = 0;
         i < completions.count && (start > 0 || !completions.advice[0] || completions.count > 1);
         i++)
        text_printf(out, "%s  ", completions.words[i]);
}

static void accept_line(void *target, int which)
{
    (void)which;
    Typing *typing = target;
    Prompt asked = *typing->prompt;
    Text text = line_up_to(&asked, asked.length);
    typing->prompt->answer = NULL; /* first, for the answer may ask another question */
    typing->refused =
        (asked.guarded && !secrecy_allows(asked.guarded, text_string(&text), typing->error)) ||
        !asked.answer(asked.target, text_string(&text), typing->error);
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
    {"Tab", "complete", "complete the word, in a command", complete_word},
};

const ActionTable prompt_keys = {"Typing a value or a name", actions, COUNT(actions)};

ActionTable prompt_keys_now(const Prompt *prompt)
{
    if (prompt->single_key)
        return (ActionTable){prompt_keys.title, actions + 1, 1};
    return (ActionTable){prompt_keys.title, actions, COUNT(actions) - !prompt->complete};
}

bool prompt_input(Prompt *prompt, Input input, Error *error)
{
    Typing typing = {prompt, error, false};
    prompt->cycled = input.kind == INPUT_TAB ? prompt->cycled : 0;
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
    int x = print_within(canvas, 0, 0, room, INK_ACCENT, prompt->question) + !prompt->complete;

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
