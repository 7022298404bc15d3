/* Reads a file statement by statement, following its `use`. */
#include "core/language/model.h"

#include <stdlib.h>
#include <string.h>

#include "core/language/elaboration.h"

enum { USE_DEPTH_LIMIT = 16 };

static void read_source(Parser *parser, Source source);

void parse_title(Parser *parser, Statement *statement)
{
    statement->head.word = expect(parser, TOKEN_WORDS, "a title")->text;
}

void parse_about(Parser *parser, Statement *statement)
{
    statement->head.word = expect(parser, TOKEN_WORDS, "a description")->text;
}

/* "use" (words | string); a path is its label too. */
void parse_use(Parser *parser, Statement *statement)
{
    bool quoted = parser->token->kind == TOKEN_STRING;
    const Token *name =
        expect(parser, quoted ? TOKEN_STRING : TOKEN_WORDS, "a system's name, or a quoted path");
    expect(parser, TOKEN_END, "the end of the line");
    statement->head = (Clause){
        .target.place = name->place, .word = name->text, .label = quoted ? name->text : NULL};
}

/* A file's own title and description come before those of what it uses. */
void take_title(Parser *parser, const Statement *statement)
{
    if (parser->reading->depth <= parser->title_depth) {
        parser->building->title = keep(parser, statement->head.word);
        parser->title_depth = parser->reading->depth;
    }
}

void take_about(Parser *parser, const Statement *statement)
{
    if (parser->reading->depth > parser->about_depth)
        return;
    if (parser->reading->depth < parser->about_depth)
        text_clear(&parser->about);
    text_printf(&parser->about, "%s%s", parser->about.length ? "\n" : "", statement->head.word);
    parser->about_depth = parser->reading->depth;
}

/* A model that is built again takes the texts that it had, whatever has become of their files. */
static bool find_used(Parser *parser, const Clause *use, Source *found, Error *error)
{
    const Reading *reading = parser->reading;
    if (!parser->original)
        return parser->find(&reading->source, use->word, use->label != NULL, &parser->scratch,
                            found, error);
    *found = parser->original->sources.items[reading->depth + 1];
    return true;
}

void follow_use(Parser *parser, const Statement *statement)
{
    Reading *reading = parser->reading;
    SourceSpan place = statement->head.target.place;
    if (reading->has_use)
        refuse(parser, place, "a file can use only one other");
    if (reading->depth == USE_DEPTH_LIMIT)
        refuse(parser, place, "files use each other past the limit of %d deep", USE_DEPTH_LIMIT);
    reading->has_use = true;
    if (parser->failed)
        return;

    Source used = {0};
    Error missing;
    if (!find_used(parser, &statement->head, &used, &missing))
        refuse(parser, place, "%s", missing.message);
    for (const Reading *user = reading; user && used.path; user = user->user)
        if (user->source.path && strcmp(user->source.path, used.path) == 0)
            refuse(parser, place, "%s uses itself%s", user->source.file,
                   user == reading ? "" : ", by way of this file");
    if (used.engine && parser->building->coordinates.count + parser->building->vars.count > 0)
        refuse(parser, place, "%s has coordinates of its own: none can be added", used.engine);
    if (!parser->failed)
        read_source(parser, used);
}

static void read_source(Parser *parser, Source source)
{
    Reading *user = parser->reading;
    Reading reading = {source, user, user ? user->depth + 1 : 0, false};
    Lexer outer = parser->lexer;
    const Token *outer_token = parser->token;
    const char *file = keep(parser, source.file);
    parser->lexer = (Lexer){.file = file, .source = keep(parser, source.text)};
    parser->reading = &reading;
    Source kept = source;
    kept.file = file;
    kept.path = source.path ? keep(parser, source.path) : NULL;
    kept.text = parser->lexer.source;
    kept.engine = source.engine ? keep(parser, source.engine) : NULL;
    if (!LIST_ADD(parser->building->sources, kept))
        refuse(parser, (SourceSpan){file, kept.text, 0, 0}, "out of memory");
    if (source.engine)
        parser->building->engine = kept.engine;

    while (next_statement(parser))
        read_statement(parser);
    if (!user && !parser->building->engine && !parser->failed)
        finish_lagrangian(parser, (SourceSpan){file, parser->lexer.source, 0, 0});

    free(parser->lexer.tokens.items);
    parser->lexer = outer;
    parser->token = outer_token;
    parser->reading = user;
}

/* What one reading of the text is given. */
typedef struct {
    Source source;
    SourceFinder *find;
    const Model *original; /* whose texts to use instead */
    const Count *counts;
    size_t count_count;
    size_t plain_settings; /* if an earlier reading has told */
} Order;

/* After a refusal, the model holds what was read until then. It is NULL if memory ran out. */
static bool read_model(Order order, Model **result, Error *error)
{
    Model *model = *result = calloc(1, sizeof *model);
    if (!model || !graph_init(&model->graph) || !(model->scope = calloc(1, sizeof(Scope)))) {
        model_free(model);
        *result = NULL;
        return error_no_memory(error);
    }
    model->self = model;
    model->title = "";
    model->energy_unit = (Unit){"", 1};
    Parser parser = parser_make(&model->graph, &model->arena, error);
    parser.warnings = &model->warnings;
    parser.model = parser.building = model;
    parser.find = order.find;
    parser.original = order.original;
    parser.given_counts = order.counts;
    parser.given_count_count = order.count_count;
    parser.reserved_settings = order.plain_settings;
    for (size_t i = 0; i < order.plain_settings; i++)
        need_memory(&parser,
                    LIST_ADD(model->settings, (Setting){.name = "", .counter = NOT_FOUND}));
    parser.title_depth = parser.about_depth = SIZE_MAX;
    read_source(&parser, order.source);

    if (order.original && model->plain_settings != order.plain_settings)
        refuse(&parser, (SourceSpan){0}, "a count cannot change the size of a vector");
    model->about = keep(&parser, text_string(&parser.about));
    for (size_t i = 0; !parser.failed && i < model->settings.count; i++) {
        Setting *setting = &model->settings.items[i];
        if (setting->traits.counted_by)
            setting->counter = model_find_setting(model, setting->traits.counted_by);
    }
    bool parsed = !parser.failed && graph_check(&model->graph, error);
    parser_destroy(&parser);
    return parsed;
}

Model *model_rebuild(const Model *original, const Count *counts, size_t count_count, Error *error)
{
    Model *model;
    if (read_model((Order){original->sources.items[0], NULL, original, counts, count_count,
                           original->plain_settings},
                   &model, error))
        return model;
    model_free(model);
    return NULL;
}

static bool is_in_order(const Model *model)
{
    bool ordered = true;
    for (size_t i = 0; model->counts.count > 0 && i < model->settings.count; i++)
        ordered &= *model->settings.items[i].name &&
                   !model->settings.items[i].array == (i < model->plain_settings);
    return ordered;
}

/* A `set` may change a count that has been used; the text is then read again with the new value. So
 * it is if its settings are out of order. A refusal in the first reading may come of the old one.
 */
Model *model_parse(Source source, SourceFinder *find, Error *error)
{
    Model *model;
    bool parsed = read_model((Order){.source = source, .find = find}, &model, error);
    for (size_t readings = 1; model && (parsed || readings == 1); readings++) {
        Model *last = model;
        Count *counts = arena_alloc(&last->arena, last->counts.count * sizeof *counts);
        if (counts && !counts_have_moved(last, counts) && (!parsed || is_in_order(last)))
            break;
        if (!counts || readings == MODEL_MOST_READINGS) {
            parsed = counts ? error_set(error, "the model's counts do not settle")
                            : error_no_memory(error);
            break;
        }
        parsed = read_model((Order){source, find, NULL, counts, last->counts.count,
                                    parsed ? last->plain_settings : 0},
                            &model, error);
        model_free(last);
    }
    if (parsed)
        return model;
    model_free(model);
    return NULL;
}

Model *model_share(const Model *model)
{
    atomic_fetch_add(&model->self->sharers, 1);
    return model->self;
}

void model_free(Model *model)
{
    if (!model || atomic_fetch_sub(&model->sharers, 1) > 0)
        return;
    void *lists[] = {
        model->settings.items,     model->part_defaults.items, model->presets.items,
        model->requirements.items, model->coordinates.items,   model->constraints.items,
        model->stops.items,        model->watches.items,       model->origins.items,
        model->drawings.items,     model->warnings.items,      model->sources.items,
        model->vars.items,         model->contacts.items,      model->frictions.items,
        model->rules.items,        model->counts.items};
    for (size_t i = 0; i < COUNT(lists); i++)
        free(lists[i]);
    if (model->scope)
        scope_destroy(model->scope);
    free(model->scope);
    graph_destroy(&model->graph);
    arena_destroy(&model->arena);
    free(model);
}

size_t model_find_setting(const Model *model, const char *name)
{
    const Symbol *symbol = scope_find(model->scope, name);
    if (symbol && symbol->kind == SYMBOL_PARAMETER)
        return symbol->index;
    if (symbol && symbol->kind == SYMBOL_COORDINATE)
        return model->coordinates.items[symbol->index].start;
    if (symbol && symbol->kind == SYMBOL_VAR)
        return model->vars.items[symbol->index].start;
    size_t length = strlen(name);
    if (length > 4 && strcmp(name + length - 4, "_dot") == 0)
        symbol = scope_find_prefix(model->scope, name, length - 4);
    bool is_rate = symbol && symbol->kind == SYMBOL_COORDINATE;
    return is_rate ? model->coordinates.items[symbol->index].rate_start : NOT_FOUND;
}

size_t model_find_preset(const Model *model, const char *name)
{
    for (size_t i = 0; i < model->presets.count; i++)
        if (strcmp(model->presets.items[i].name, name) == 0)
            return i;
    return NOT_FOUND;
}

bool model_list_physics(const Model *model, ExprList *exprs)
{
    bool fits = LIST_ADD(*exprs, model->lagrangian) && LIST_ADD(*exprs, model->dissipation);
    for (size_t i = 0; fits && i < model->coordinates.count; i++)
        fits = LIST_ADD(*exprs, model->coordinates.items[i].force);
    for (size_t k = 0; fits && k < model->constraints.count; k++)
        fits = LIST_ADD(*exprs, model->constraints.items[k].residual);
    for (size_t i = 0; fits && i < model->vars.count; i++)
        fits = LIST_ADD(*exprs, model->graph.var_rates.items[i]);
    for (size_t k = 0; fits && k < model->contacts.count; k++)
        fits = LIST_ADD(*exprs, model->contacts.items[k].gap);
    for (size_t k = 0; fits && k < model->frictions.count; k++) {
        const Friction *friction = &model->frictions.items[k];
        fits =
            LIST_ADD(*exprs, friction->kinetic_limit) && LIST_ADD(*exprs, friction->static_limit);
        for (size_t i = 0; fits && i < friction->size; i++)
            fits = LIST_ADD(*exprs, friction->slip[i]);
    }
    return fits;
}
