/* The statements that give settings values, hide them or limit them. */
#include <stdlib.h>

#include "core/language/elaboration.h"

void apply_set(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    Model *model = parser->building;
    Assignments assignments = {0};
    elaborate_assignment(parser, clause, &assignments);
    for (size_t i = 0; i < assignments.count && !parser->failed; i++) {
        Assignment assignment = assignments.items[i];
        Setting *setting = &model->settings.items[assignment.setting];
        if (assignment.part > 0) {
            need_memory(parser, LIST_ADD(model->part_defaults, assignment));
        } else {
            setting->initial = assignment.value;
            setting->stated = true;
            setting->place = assignment.place;
        }
    }
    free(assignments.items);
}

static void add_to_preset(Parser *parser, const Clause *clause, void *context)
{
    Assignments *assignments = context;
    size_t first = assignments->count;
    elaborate_assignment(parser, clause, assignments);
    for (size_t i = first; i < assignments->count; i++)
        parser->resizing |=
            parser->model->settings.items[assignments->items[i].setting].traits.structural;
}

void add_preset(Parser *parser, const Statement *statement)
{
    const char *name = statement->head.word;
    if (scope_find(&parser->preset_names, name))
        refuse(parser, statement->head.target.place, "there is a preset '%s' already", name);
    need_memory(parser, scope_add(&parser->preset_names, (Symbol){.name = name}));

    Assignments assignments = {0};
    for_each_clause(parser, statement, true, add_to_preset, &assignments);
    parser->resizing = false;
    Preset preset = {keep(parser, name),
                     (statement->last ? statement->last : &statement->head)->label,
                     keep_array(parser, assignments.items, assignments.count, sizeof(Assignment)),
                     assignments.count};
    need_memory(parser, LIST_ADD(parser->building->presets, preset));
    free(assignments.items);
}

void hide_parameter(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    Keys keys = elaborate_key(parser, clause->target);
    for (size_t i = 0; i < keys.count; i++) {
        Setting *setting = &parser->building->settings.items[keys.settings[i]];
        if (setting->traits.start || keys.part > 0)
            refuse(parser, keys.place,
                   "only a whole parameter can be hidden, not a start or a part");
        setting->hidden = true;
    }
}

void add_requirement(Parser *parser, Comparison comparison)
{
    Expr margin = at_start(parser, comparison.margin, comparison.place);
    Requirement requirement = {comparison, keep_formula(parser, margin, comparison.place)};
    need_memory(parser, LIST_ADD(parser->building->requirements, requirement));
}

/* A reason serves those before it that have none. */
static void add_required(Parser *parser, const Clause *clause, void *unexplained)
{
    Model *model = parser->building;
    add_requirement(parser, elaborate_condition(parser, clause->value));
    for (size_t *i = unexplained; *clause->label && *i < model->requirements.count; ++*i)
        model->requirements.items[*i].comparison.why = clause->label;
}

void add_requirements(Parser *parser, const Statement *statement)
{
    size_t unexplained = parser->model->requirements.count;
    for_each_clause(parser, statement, false, add_required, &unexplained);
}
