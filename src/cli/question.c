#include "cli/question.h"

#include <stdlib.h>
#include <string.h>

#include "core/language/inline_expression.h"
#include "draw/must.h"

const Option option_columns = {"columns", "LIST",
                               .help = "choose and compute columns: 't, x, T2 = period^2'"};
const Option option_last = {"last", .help = "only the last row of each run"};
const Option option_solve = {"solve", "'A=B'", .help = "find where in NAME=LOW:HIGH this holds"};
const Option option_maximize = {"maximize", "EXPR",
                                .help = "find where in NAME=LOW:HIGH this is greatest"};
const Option option_minimize = {"minimize", "EXPR", .help = "find where it is least"};
const Option option_threshold = {"threshold", .help = "find where the answer appears or vanishes"};
const Option option_x = {"x", "EXPR", .help = "what to plot across"};
const Option option_y = {"y", "EXPR,...", .help = "what to plot upwards, or to shade a map by"};

static const Option *const goal_options[] = {[GOAL_ROOTS] = &option_solve,
                                             [GOAL_MAXIMUM] = &option_maximize,
                                             [GOAL_MINIMUM] = &option_minimize,
                                             [GOAL_THRESHOLDS] = &option_threshold};

bool measure_searches(const Options *options)
{
    for (size_t goal = 0; goal < COUNT(goal_options); goal++)
        if (options_have(options, goal_options[goal]))
            return true;
    return false;
}

bool question_read(Question *question, const Options *options, const Measurement *measurement,
                   Error *error)
{
    bool shapes_plot = options_have(options, &option_x) || options_have(options, &option_y) ||
                       options_have(options, &option_size);
    if (shapes_plot && !options_have(options, &option_plot))
        return error_set(error, "--x, --y and --size shape a plot: add --plot");
    for (OptionList list = OPTIONS(&option_columns, &option_x, &option_y); *list; list++)
        if (options_have(options, *list) && has_decimal_comma(options_value(options, *list).text))
            return error_set(error,
                             "--%s: a decimal comma is not understood; write a point, or put a "
                             "space after a comma between two numbers",
                             (*list)->name);
    for (Goal goal = 0; goal < COUNT(goal_options); goal++) {
        if (!options_have(options, goal_options[goal]))
            continue;
        if (question->searches)
            return error_set(error,
                             "give only one of --solve, --maximize, --minimize and --threshold");
        question->searches = true;
        question->search =
            (Search){goal,
                     goal == GOAL_THRESHOLDS ? measurement->may_vanish
                                             : options_value(options, goal_options[goal]).text,
                     NULL};
    }
    if (question->searches && !question->search.subject)
        return error_set(
            error,
            "%s always has an answer, so it has no --threshold; try escape --when, or --solve",
            options->command->name);
    question->argument = measurement->argument;
    Instrument *instrument = &question->instrument;
    *instrument = measurement->instrument;
    instrument->time = options_value(options, &option_time).duration;
    instrument->skip = options_value(options, &option_skip).duration;
    bool last = options_have(options, &option_last) ||
                (question->searches && measurement->searches_last_row);
    instrument->selection.rows = last ? ROWS_LAST : question->searches ? ROWS_FIRST : ROWS_ALL;
    return true;
}

static const char *joined(Question *question, const char *before, const char *text,
                          const char *after)
{
    Text whole = {0};
    text_printf(&whole, "%s%s%s", before, text, after);
    const char *copy = must(arena_string(&question->arena, text_string(&whole), whole.length));
    text_destroy(&whole);
    return copy;
}

/* As a column spells it, or NULL if the text is no name. */
static const char *plain_name(Question *question, const char *text)
{
    Text plain = {0};
    inline_plain_name(text, &plain);
    const char *name = plain.length > 0 ? joined(question, "", text_string(&plain), "") : NULL;
    text_destroy(&plain);
    return name;
}

/* EXPR or NAME = EXPR. A heading that starts with a sign would be a formula to a spreadsheet. */
static bool read_column(Question *question, const Option *option, const char *item,
                        ChosenColumn *column, Error *error)
{
    Words sides = {0};
    split_list(item, '=', &question->arena, &sides);
    const char *name = plain_name(question, sides.items[0]);
    const char *text = sides.items[sides.count - 1];
    size_t count = sides.count;
    free(sides.items);
    if (!text[0])
        return error_set(error, "--%s lacks an expression, after a comma or an equals sign",
                         option->name);
    if (count > 2 || (count == 2 && !name))
        return error_set(error, "--%s takes EXPR or NAME = EXPR, not '%s'", option->name, item);
    *column = (ChosenColumn){name                     ? name
                             : strchr("+-@", text[0]) ? joined(question, "(", text, ")")
                                                      : text,
                             count == 1 && name ? name : text};
    return true;
}

static bool is_chosen(const Question *question, const char *name)
{
    for (size_t i = 0; i < question->chosen.count; i++)
        if (strcmp(question->chosen.items[i].name, name) == 0)
            return true;
    return false;
}

static bool is_start(const Sim *sim, const char *name)
{
    size_t column = sim_find_column(sim, name, NULL);
    return column != NOT_FOUND && (sim_columns(sim)[column].role == COLUMN_COORDINATE ||
                                   sim_columns(sim)[column].role == COLUMN_RATE);
}

static bool is_listed(const Words *items, const char *name)
{
    for (size_t i = 0; i < items->count; i++)
        if (strcmp(items->items[i], name) == 0)
            return true;
    return false;
}

/* Beside --columns, a swept start is NAME_start if NAME could be taken for something else. */
static void head_swept(Question *question, const Words *items, const Sim *sim, const Task *plain)
{
    for (size_t i = 0; i < question->grid.count; i++) {
        SettingKey key = question->grid.ranges[i].key;
        if (key.setting == NOT_FOUND) {
            must_succeed(table_add_heading(&question->table, task_table(plain)->headings.items[0]));
            continue;
        }
        Text spelled = {0};
        setup_key_name(sim_setup(sim), key, &spelled);
        const char *name = text_string(&spelled);
        const char *as_start = joined(question, "", name, "_start");
        bool doubled = table_find(task_table(plain), name) != NOT_FOUND;
        bool renamed = items->count > 0 && is_start(sim, name) &&
                       (doubled || is_listed(items, as_start) ||
                        (task_gives_instants(plain) && is_listed(items, name)));
        question->doubles_a_name |= doubled && items->count == 0 && is_start(sim, name);
        Unit unit = sim_system(sim)->model->settings.items[key.setting].unit;
        must_succeed(table_add_column(&question->table, renamed ? as_start : name, unit));
        text_destroy(&spelled);
    }
}

/* A name that the table has anyway needs no column of its own. With `replaces` that is only a
 * swept one. */
static bool choose(Question *question, const Option *option, const Words *items, const Table *own,
                   bool replaces, Words *names, Error *error)
{
    for (size_t i = 0; i < items->count; i++) {
        ChosenColumn column = {"", ""};
        if (!read_column(question, option, items->items[i], &column, error))
            return false;
        bool bare = strcmp(column.name, column.text) == 0;
        bool is_there = table_find(own, column.name) != NOT_FOUND
                            ? !replaces
                            : table_find(&question->table, column.name) != NOT_FOUND ||
                                  is_chosen(question, column.name);
        is_there |= question->argument.from && strcmp(column.name, table_column(own, 0)->name) == 0;
        must_succeed(LIST_ADD(*names, column.name) &&
                     ((bare && is_there) || LIST_ADD(question->chosen, column)));
    }
    return true;
}

static void split_option(Question *question, const Options *options, const Option *option,
                         Words *items)
{
    if (options_have(options, option))
        split_list(options_value(options, option).text, ',', &question->arena, items);
}

/* Spaces also part the names of columns in --y, and there an empty item is nothing. */
static void split_names(Question *question, const Table *own, Words *items)
{
    Words parted = {0};
    for (size_t i = 0; i < items->count; i++) {
        Words words = {0};
        split_list(items->items[i], ' ', &question->arena, &words);
        bool all_names = true;
        for (size_t k = 0; k < words.count; k++)
            all_names &= !words.items[k][0] || table_find(own, words.items[k]) != NOT_FOUND;
        for (size_t k = 0; all_names && k < words.count; k++)
            must_succeed(!words.items[k][0] || LIST_ADD(parted, words.items[k]));
        must_succeed(all_names || LIST_ADD(parted, items->items[i]));
        free(words.items);
    }
    free(items->items);
    *items = parted;
}

static bool choose_subject(Question *question, Error *error)
{
    const Search *search = &question->search;
    Words sides = {0};
    split_list(search->subject, '=', &question->arena, &sides);
    bool sound = sides.count == (search->goal == GOAL_ROOTS ? 2 : 1);
    for (size_t i = 0; sound && i < sides.count; i++) {
        sound = sides.items[i][0];
        must_succeed(LIST_ADD(question->chosen, (ChosenColumn){"", sides.items[i]}));
    }
    question->unshown = sides.count;
    free(sides.items);
    return sound ||
           error_set(error, "--%s needs %s, not '%s'", goal_options[search->goal]->name,
                     search->goal == GOAL_ROOTS ? "an equation, such as 'x = 50'" : "an expression",
                     search->subject);
}

static bool choose_all(Question *question, const Options *options, const Sim *sim,
                       const Task *plain, Error *error)
{
    const Table *own = task_table(plain);
    Words listed = {0};
    Words x = {0};
    Words ys = {0};
    split_option(question, options, &option_columns, &listed);
    split_option(question, options, &option_x, &x);
    split_option(question, options, &option_y, &ys);
    split_names(question, own, &ys);
    head_swept(question, &listed, sim, plain);
    /* A searched argument heads the table already. */
    for (size_t i = 1;
         question->argument.from && !options_have(options, &option_columns) && i < table_width(own);
         i++)
        must_succeed(LIST_ADD(listed, table_column(own, i)->name));
    /* A command's own picture needs its own columns. */
    bool replaces = listed.count > 0 && !options_have(options, &option_plot);
    bool sound =
        (x.count < 2 || error_set(error, "--x takes one expression")) &&
        (ys.count > 0 || !options_have(options, &option_y) ||
         error_set(error, "--y names no column")) &&
        choose(question, &option_columns, &listed, own, replaces, &question->listed, error) &&
        choose(question, &option_x, &x, own, false, &question->x, error) &&
        choose(question, &option_y, &ys, own, false, &question->ys, error) &&
        (!question->searches || choose_subject(question, error));
    if (question->searches)
        question->search.name = table_column(&question->table, question->grid.count - 1)->name;
    Selection *selection = &question->instrument.selection;
    *selection =
        (Selection){question->chosen.items, question->chosen.count, replaces, selection->rows};
    free(listed.items);
    free(x.items);
    free(ys.items);
    return sound;
}

bool question_choose_columns(Question *question, const Options *options, const Sim *sim,
                             Error *error)
{
    Task *plain = task_new(&question->instrument, sim, (RowSink){0}, error);
    Task *sample = plain && choose_all(question, options, sim, plain, error)
                       ? task_new(&question->instrument, sim, (RowSink){0}, error)
                       : NULL;
    bool sound = sample != NULL;
    for (size_t i = 0; sound && i < table_width(task_table(sample)); i++) {
        Heading heading = task_table(sample)->headings.items[i];
        if (i + question->unshown < table_width(task_table(sample)))
            must_succeed(table_add_heading(&question->table, heading));
        else if (heading.words)
            sound =
                error_set(error, "'%s' is about a word, not a number", question->search.subject);
    }
    task_free(plain);
    task_free(sample);
    return sound;
}

void question_destroy(Question *question)
{
    free(question->chosen.items);
    free(question->listed.items);
    free(question->x.items);
    free(question->ys.items);
    table_destroy(&question->table);
    arena_destroy(&question->arena);
}
