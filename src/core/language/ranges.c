/* Going through ranges, with their indices bound. */
#include <string.h>

#include "core/language/elaboration.h"

typedef struct {
    Visit *visit; /* NULL to count the visits only */
    void *context;
    double visits, most_visits;
} Walk;

const Binding *find_binding(const Parser *parser, const char *name)
{
    for (const Binding *binding = parser->bindings; binding && binding->name;
         binding = binding->outer)
        if (strcmp(binding->name, name) == 0)
            return binding;
    return NULL;
}

static void walk_from(Parser *parser, const Syntax *range, Walk *walk)
{
    if (!range) {
        walk->visit(parser, walk->context);
        return;
    }
    double from = elaborate_whole(parser, range->first, "the start of a range");
    double to = elaborate_whole(parser, range->last, "the end of a range");
    double length = parser->failed || to < from ? 0 : to - from + 1;
    if (!walk->visit && (!range->next || length > walk->most_visits)) {
        walk->visits += length;
        return;
    }
    Binding index = {.name = range->text, .is_index = true, .outer = parser->bindings};
    for (size_t i = 0; i < (size_t)length && !parser->failed && walk->visits <= walk->most_visits;
         i++) {
        index.value = value_number(parser, from + (double)i, range->place);
        parser->bindings = &index;
        walk_from(parser, range->next, walk);
        parser->bindings = index.outer;
    }
}

static void check_index_name(Parser *parser, const Syntax *range)
{
    if (strcmp(range->text, "t") == 0)
        refuse(parser, range->place, "'t' is the time: choose another index");
    else if (find_binding(parser, range->text))
        refuse(parser, range->place, "%s has a meaning here already: choose another index",
               range->text);
    else if (find_symbol(parser, range->text) &&
             find_symbol(parser, range->text)->place.source == range->place.source &&
             find_symbol(parser, range->text)->place.offset < range->place.offset)
        warn_at(parser, range->place,
                "this index hides the model's own %s: if that is meant too, choose another index",
                range->text);
}

void for_each_index(Parser *parser, const Syntax *ranges, size_t size, Visit *visit, void *context)
{
    if (parser->failed)
        return;
    const Syntax *first = ranges ? ranges->first : NULL;
    for (const Syntax *range = first; range; range = range->next)
        check_index_name(parser, range);
    Walk walk = {.most_visits = (EXPANSION_LIMIT - (double)parser->expansion) / (double)(size + 1)};
    if (first) {
        walk_from(parser, first, &walk);
        if (walk.visits > walk.most_visits)
            refuse(parser, place_join(first->place, ranges->place),
                   "this range has %s%.0f values: " TOO_LARGE_WRITTEN_OUT,
                   first->next ? "at least " : "", walk.visits);
        else
            parser->expansion += (size_t)walk.visits;
    }
    if (!parser->failed)
        walk_from(parser, first, &(Walk){visit, context, 0, EXPANSION_LIMIT});
}

typedef struct {
    const Statement *statement;
    const Clause *clause;
    bool names, repeated;
    ClauseVisit *visit;
    void *context;
} ClauseWalk;

static void visit_clause(Parser *parser, void *context)
{
    const ClauseWalk *walk = context;
    walk->visit(parser, walk->clause, walk->context);
}

static void visit_clauses(Parser *parser, void *context)
{
    ClauseWalk *walk = context;
    const Statement *statement = walk->statement;
    for (const Clause *clause = statement->first; clause; clause = clause->next) {
        bool once = walk->names && statement->ranges && clause->target.name->kind == SYNTAX_NAME;
        walk->clause = clause;
        if (once != walk->repeated)
            for_each_index(parser, clause->ranges, clause->value ? clause->value->size : 1,
                           visit_clause, walk);
    }
}

void for_each_clause(Parser *parser, const Statement *statement, bool names, ClauseVisit *visit,
                     void *context)
{
    ClauseWalk walk = {statement, NULL, names, false, visit, context};
    visit_clauses(parser, &walk);
    walk.repeated = true;
    for_each_index(parser, statement->ranges, statement->size, visit_clauses, &walk);
}

const char *keep_expanded(Parser *parser, SourceSpan place)
{
    if (!parser->bindings || parser->failed)
        return keep_source(parser, place);
    Text text = {0};
    size_t copied = place.offset;
    for (const Token *token = parser->lexer.tokens.items; token->kind != TOKEN_END; token++) {
        bool inside = token->place.offset - place.offset < place.length;
        const Binding *index = inside && token->kind == TOKEN_NAME && token[-1].kind != '.'
                                   ? find_binding(parser, token->text)
                                   : NULL;
        if (!index)
            continue;
        text_add_bytes(&text, place.source + copied, token->place.offset - copied);
        text_printf(&text, token[-1].kind == '[' || token[1].kind == ']' ? "%.0f" : "(%.0f)",
                    parser->graph->nodes[index->value.parts[0]].number);
        copied = token->place.offset + token->place.length;
    }
    text_add_bytes(&text, place.source + copied, place.offset + place.length - copied);
    need_memory(parser, !text.failed);
    const char *kept = keep(parser, text_string(&text));
    text_destroy(&text);
    return kept;
}
