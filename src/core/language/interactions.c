/* The statements for contacts, dry friction and events. */
#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/language/elaboration.h"

static const Syntax *find_clause(const Statement *statement, const char *word)
{
    for (const Clause *clause = statement->first; clause; clause = clause->next)
        if (clause->word && strcmp(clause->word, word) == 0)
            return clause->value;
    return NULL;
}

/* Where a margin is in the settings alone, they must keep it from being negative. */
static bool require_not_negative(Parser *parser, Expr margin, const char *text, const char *why,
                                 SourceSpan place)
{
    Graph *graph = parser->graph;
    if (graph_uses(graph, margin, USES_MOTION))
        return false;
    add_requirement(parser,
                    (Comparison){margin_with_edge(graph, margin), keep(parser, text), why, place});
    return true;
}

static Value elaborate_gap(Parser *parser, const Syntax *comparison, const char *name)
{
    static const char side[] = "each side of a contact";
    const Syntax *relation = comparison->last;
    if (comparison->count > 2)
        refuse(parser, comparison->place,
               "a contact has one gap: give each wall a contact of its own");
    else if (relation->mark == '=' || relation->mark == TOKEN_NOT_EQUAL)
        refuse(parser, relation->place,
               "a contact holds on one side, as in y >= 0: an equation is a constraint");
    Value left = elaborate_scalar(parser, comparison->first, side);
    Value right = elaborate_scalar(parser, relation->first, side);
    Expr excess = graph_sub(parser->graph, left.parts[0], right.parts[0]);
    bool above = relation->mark == '>' || relation->mark == TOKEN_AT_LEAST;
    Value gap = value_scalar(above ? excess : graph_neg(parser->graph, excess),
                             right.bare  ? left.dimension
                             : left.bare ? right.dimension
                                         : need_agreement(parser, left, right),
                             comparison->place);
    need_state(parser, gap, "a contact");
    if (value_uses(parser, gap, USES_RATE))
        refuse(parser, gap.place, "the contact %s has a rate in it, but a gap is between positions",
               name);
    else if (!value_uses(parser, gap, USES_COORDINATE))
        refuse(parser, gap.place, "the contact %s has no coordinate in it", name);
    if (dimension_clashes(gap.dimension, dimension_length) &&
        dimension_clashes(gap.dimension, dimension_none))
        warn_at(parser, gap.place,
                "this gap is %s, so %s is no force: compare two lengths, as in |r| <= l",
                describe(parser, gap.dimension), name);
    return gap;
}

static Expr elaborate_bounce(Parser *parser, const Syntax *syntax)
{
    Value bounce = elaborate(parser, syntax);
    need_pure_number(parser, bounce, "a bounce");
    need_state(parser, bounce, "a bounce");
    Expr e = bounce.parts[0];
    Expr margin = graph_binary(parser->graph, OP_MIN, e, graph_sub(parser->graph, EXPR_ONE, e));
    require_not_negative(parser, margin,
                         scratch_string(parser, "0 <= %s <= 1", spell(parser, bounce.place)),
                         "a bounce is the share of the speed that comes back", bounce.place);
    return e;
}

void add_contact(Parser *parser, const Statement *statement)
{
    Name name = elaborate_name(parser, statement->head.target.name);
    Value gap = elaborate_gap(parser, statement->first->value, name.text);
    Contact contact = {.gap = gap.parts[0], .region = EXPR_ONE, .place = gap.place};
    if (find_clause(statement, "bounce"))
        contact.bounce = elaborate_bounce(parser, find_clause(statement, "bounce"));
    if (find_clause(statement, "while")) {
        Comparison region = elaborate_condition(parser, find_clause(statement, "while"));
        need_state(parser, value_scalar(region.margin, dimension_none, region.place), "a while");
        contact.region = region.margin;
    }
    contact.multiplier = declare_multiplier(parser, name, gap.dimension, &contact.name);
    need_memory(parser, LIST_ADD(parser->building->contacts, contact));
}

static const Friction *friction_with(const Model *model, size_t multiplier)
{
    for (size_t i = 0; i < model->frictions.count; i++)
        if (multiplier - model->frictions.items[i].multiplier < model->frictions.items[i].size)
            return &model->frictions.items[i];
    return NULL;
}

/* kinetic 0.3 beside a contact, or kinetic mu anywhere. */
static bool is_bare_coefficient(const Parser *parser, Value limit)
{
    Node node = parser->graph->nodes[limit.parts[0]];
    if (limit.parts[0] == EXPR_ZERO || limit.dimension.given)
        return false;
    if (node.op == OP_VARIABLE && node.kind == VARIABLE_SETTING)
        return strncmp(parser->model->settings.items[node.index].name, "mu", 2) == 0;
    return limit.bare && parser->model->contacts.count + parser->model->constraints.count > 0;
}

/* Also gives the limit for forces of 1. */
static Value elaborate_limit(Parser *parser, const Syntax *syntax, Dimension reach, Expr *per_force)
{
    static const char what[] = "a friction's limit";
    Graph *graph = parser->graph;
    Value limit = elaborate_scalar(parser, syntax, what);
    if (value_uses(parser, limit, USES_ACCELERATION))
        refuse(parser, limit.place, "%s cannot use a second derivative", what);
    if (is_bare_coefficient(parser, limit))
        warn_at(
            parser, limit.place,
            "%s is a force, and this looks like a coefficient: multiply it by the normal force, "
            "as in %s N",
            what, spell(parser, limit.place));
    check_later(parser, what, limit, reach);
    ExprList order = {0};
    need_memory(parser, graph_reach(graph, limit.parts, 1, &order));
    *per_force = limit.parts[0];
    for (size_t i = 0; i < order.count; i++) {
        Node node = graph->nodes[order.items[i]];
        if (node.op != OP_VARIABLE || node.kind != VARIABLE_MULTIPLIER)
            continue;
        if (friction_with(parser->model, node.index))
            refuse(parser, limit.place,
                   "%s may use the force of a contact or a constraint, but not of another friction",
                   what);
        calculus_substitute(graph, per_force, 1, &order.items[i], &(Expr){EXPR_ONE}, 1, per_force);
    }
    free(order.items);
    return limit;
}

static void add_limits(Parser *parser, const Statement *statement, Dimension reach,
                       Friction *friction)
{
    Graph *graph = parser->graph;
    Expr kinetic_share;
    Value kinetic =
        elaborate_limit(parser, find_clause(statement, "kinetic"), reach, &kinetic_share);
    friction->static_limit = friction->kinetic_limit = kinetic.parts[0];
    /* A constraint's force may have either sign, and a limit may be written to undo that. */
    bool signed_force =
        value_uses(parser, kinetic, USES_MULTIPLIER) && parser->model->constraints.count > 0;
    const char *text = spell(parser, kinetic.place);
    if (!signed_force)
        require_not_negative(parser, kinetic_share, scratch_string(parser, "%s >= 0", text),
                             "friction opposes the slip by itself", kinetic.place);
    if (!find_clause(statement, "static"))
        return;
    Expr static_share;
    Value at_rest = elaborate_limit(parser, find_clause(statement, "static"), reach, &static_share);
    Expr excess = graph_sub(graph, graph_unary(graph, OP_ABS, static_share),
                            graph_unary(graph, OP_ABS, kinetic_share));
    bool comparable = value_uses(parser, kinetic, USES_MULTIPLIER) ==
                      value_uses(parser, at_rest, USES_MULTIPLIER);
    friction->static_limit = at_rest.parts[0];
    if (!comparable ||
        !require_not_negative(
            parser, excess, scratch_string(parser, "%s >= %s", spell(parser, at_rest.place), text),
            "static friction is never less than kinetic", at_rest.place))
        friction->static_limit = graph_binary(graph, OP_MAX, at_rest.parts[0], kinetic.parts[0]);
}

void add_friction(Parser *parser, const Statement *statement)
{
    Name name = elaborate_name(parser, statement->head.target.name);
    Value slip = elaborate(parser, find_clause(statement, "slip"));
    need_state(parser, slip, "a slip");
    if (!value_uses(parser, slip, USES_RATE))
        refuse(parser, slip.place,
               "a slip is a velocity, and '%s' has no rate in it: write, say, slip x'",
               spell(parser, slip.place));
    Friction friction = {.size = slip.size, .place = slip.place};
    Dimension reach = dimension_times(slip.dimension, dimension_time, 1);
    add_limits(parser, statement, reach, &friction);
    friction.multiplier = parser->model->multiplier_count;
    Value force = {.size = slip.size};
    for (size_t i = 0; i < slip.size && !parser->failed; i++) {
        friction.slip[i] = slip.parts[i];
        if (!is_linear_in_rates(parser, slip.parts[i]))
            refuse(parser, slip.place,
                   "the slip of %s is not linear in the rates: give the velocity itself, which may "
                   "be a vector, and not its size",
                   name.text);
        declare_multiplier(parser, slip.size > 1 ? part_name(parser, name, i) : name, reach,
                           &friction.part_names[i]);
        if (parser->failed)
            return;
        Value part = find_symbol(parser, friction.part_names[i])->value;
        force.parts[i] = part.parts[0];
        force.dimension = part.dimension;
    }
    friction.name =
        slip.size > 1 ? declare(parser, name, SYMBOL_VECTOR, 0, force) : friction.part_names[0];
    need_memory(parser, LIST_ADD(parser->building->frictions, friction));
}

typedef LIST(Reset) Resets;

static void add_resets(Parser *parser, const Clause *clause, void *context)
{
    Resets *resets = context;
    Value target = value_of_target(parser, clause->target);
    const char *name = spell(parser, target.place);
    bool is_coordinate = value_uses(parser, target, USES_COORDINATE);
    if (clause->target.primes == 1 && is_coordinate)
        target = value_rate(parser, target, target.place);
    Value value = need_size(parser, elaborate(parser, clause->value), target.size, name);
    need_state(parser, value, "a new value");
    if (!value.bare)
        need_agreement(parser, target, value);
    for (size_t i = 0; i < target.size; i++) {
        Node node = parser->graph->nodes[target.parts[i]];
        if (node.op != OP_VARIABLE || !(node.uses & (USES_COORDINATE | USES_RATE | USES_VAR)) ||
            clause->target.primes > is_coordinate)
            refuse(parser, target.place,
                   "an event can change a coordinate, its rate or a variable, and '%s' is none of "
                   "these%s",
                   name, node.uses == USES_SETTING ? ": declare it with var" : "");
        for (size_t k = 0; k < resets->count; k++)
            if (resets->items[k].target == target.parts[i])
                refuse(parser, target.place, "this event changes %s twice", name);
        need_memory(parser, LIST_ADD(*resets, (Reset){target.parts[i], value.parts[i]}));
    }
}

static void add_rule(Parser *parser, const Statement *statement, Rule rule)
{
    Resets resets = {0};
    Statement once = *statement;
    once.ranges = NULL;
    for_each_clause(parser, &once, false, add_resets, &resets);
    rule.reset_count = resets.count;
    rule.resets = keep_array(parser, resets.items, resets.count, sizeof(Reset));
    if (parser->model->rules.count == MODEL_RULE_LIMIT)
        refuse(parser, rule.place, "the model has more than the limit of %d events",
               MODEL_RULE_LIMIT);
    need_memory(parser, LIST_ADD(parser->building->rules, rule));
    free(resets.items);
}

static Rule contact_rule(Parser *parser, const Clause *head)
{
    static const char *const words[] = {[EVENT_HITS] = "hits",
                                        [EVENT_LEAVES] = "leaves",
                                        [EVENT_STICKS] = "sticks",
                                        [EVENT_SLIPS] = "slips"};
    const Model *model = parser->model;
    Name name = elaborate_name(parser, head->target.name);
    Rule rule = {.subject = NOT_FOUND, .place = head->target.place};
    while (strcmp(words[rule.kind], head->word) != 0)
        rule.kind++;
    bool of_contact = rule.kind == EVENT_HITS || rule.kind == EVENT_LEAVES;
    for (size_t i = 0; i < (of_contact ? model->contacts.count : model->frictions.count); i++)
        if (strcmp(of_contact ? model->contacts.items[i].name : model->frictions.items[i].name,
                   name.text) == 0)
            rule.subject = i;
    if (name.array && !find_named(parser, name))
        refuse_missing_element(parser, name);
    else if (rule.subject == NOT_FOUND)
        refuse(parser, rule.place,
               "no %s above is named %s: a contact hits or leaves, and a friction sticks or slips",
               of_contact ? "contact" : "friction", name.text);
    rule.text = keep(parser, scratch_string(parser, "%s %s", name.text, head->word));
    return rule;
}

void add_when(Parser *parser, const Statement *statement)
{
    if (statement->head.word) {
        add_rule(parser, statement, contact_rule(parser, &statement->head));
        return;
    }
    Comparison condition = elaborate_condition(parser, statement->head.value);
    if (!graph_uses(parser->graph, condition.margin, USES_MOTION) && !statement->ranges)
        warn_at(parser, condition.place, "nothing in this condition changes, so it never fires");
    add_rule(parser, statement,
             (Rule){EVENT_WHEN, 0, condition.margin, condition.text, .place = condition.place});
}

void add_every(Parser *parser, const Statement *statement)
{
    Value interval = elaborate_scalar(parser, statement->head.value, "an interval");
    const char *text = keep_expanded(parser, interval.place);
    if (value_uses(parser, interval, USES_MOTION))
        refuse(parser, interval.place,
               "an interval cannot change with time: for that, write when t > next: next = ...");
    if (interval.dimension.given && dimension_clashes(interval.dimension, dimension_time))
        warn_at(parser, interval.place, "an interval is a time, but '%s' is %s", text,
                describe(parser, interval.dimension));
    add_requirement(parser, (Comparison){interval.parts[0],
                                         keep(parser, scratch_string(parser, "%s > 0", text)),
                                         "it is the time between two events", interval.place});
    add_rule(parser, statement,
             (Rule){EVENT_EVERY, 0, interval.parts[0],
                    keep(parser, scratch_string(parser, "every %s", text)),
                    .place = interval.place});
}
