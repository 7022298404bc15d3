/* What the statements for contacts, friction and events put into a model. */
#include "core/models.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/system/setup.h"

#define BLOCK                                                                                      \
    "param m = 1 [kg], mu = 0.2, mu_s = 0.3, e = 0.5, l = 1 [m]\ncoord x = 2 [m], y = 3 [m]\n"     \
    "mass m at (x, y)\n"
#define FLOOR BLOCK "contact N: y >= 0\n"

static Model *parse(const char *text, Error *error)
{
    return model_parse((Source){.file = "model.mech", .text = text}, NULL, error);
}

/* At the start, with rates of 5 and 7, and multipliers of 10, 20 and so on. */
static double value_of(const Model *model, Expr expr)
{
    Error error;
    Setup *setup = setup_new(model);
    ck_assert_msg(setup_resolve(setup, &error), "%s", error.message);
    const double position[] = {2, 3}, rates[] = {5, 7}, multipliers[] = {10, 20, 30, 40, 50},
                 zero = 0;
    Variables variables = {{[VARIABLE_SETTING] = setup_values(setup),
                            [VARIABLE_TIME] = &zero,
                            [VARIABLE_COORDINATE] = position,
                            [VARIABLE_RATE] = rates,
                            [VARIABLE_MULTIPLIER] = multipliers,
                            [VARIABLE_VAR] = &zero}};
    double *values = array_new(expr + 1, sizeof *values);
    for (Expr i = 0; i <= expr; i++)
        values[i] = node_evaluate(model->graph.nodes[i], &variables, values);
    double value = values[expr];
    free(values);
    setup_free(setup);
    return value;
}

START_TEST(each_statement_fills_its_list)
{
    Error error;
    Model *model = parse(BLOCK "contact N[i]: i l <= y, while x < 9, bounce e/i for i = 1 to 2\n"
                               "friction f: slip (x', 2 y'), kinetic mu N[2], static mu_s N[2]\n"
                               "constraint C: x = 2 l\nvar count\n"
                               "when N[i] hits: count = count + i for i = 1 to 2\n"
                               "when f sticks: x' = 0\nwhen y' < 0 and N1 > 0: x = y, y' = x'\n"
                               "every 2 e: y = y + l",
                         &error);
    ck_assert_msg(model, "%s", described(&error));
    ck_assert_uint_eq(model->warnings.count, 0);
    const Contact *contact = &model->contacts.items[1];
    ck_assert_str_eq(contact->name, "N2");
    ck_assert_str_eq(contact->unit.name, "N");
    assert_near(value_of(model, contact->gap), 1, 0);
    assert_near(value_of(model, contact->bounce), 0.25, 0);
    assert_near(value_of(model, contact->region), 7, 0);

    const Friction *friction = &model->frictions.items[0];
    ck_assert(friction->multiplier == 2 && friction->size == 2);
    ck_assert_str_eq(friction->part_names[1], "f_y");
    assert_near(value_of(model, friction->slip[1]), 14, 0);
    assert_near(value_of(model, friction->kinetic_limit), 4, 1e-15);
    assert_near(value_of(model, friction->static_limit), 6, 1e-15);
    ck_assert(model->constraints.items[0].multiplier == 4 && model->multiplier_count == 5);

    const Rule *rules = model->rules.items;
    ck_assert_uint_eq(model->rules.count, 5);
    ck_assert(rules[1].kind == EVENT_HITS && rules[1].subject == 1 &&
              rules[2].kind == EVENT_STICKS);
    ck_assert_str_eq(rules[1].text, "N2 hits");
    assert_near(value_of(model, rules[1].resets[0].value), 2, 0);
    assert_near(value_of(model, rules[3].condition), -7, 0);
    assert_near(value_of(model, rules[3].resets[1].target), 7, 0);
    assert_near(value_of(model, rules[4].condition), 1, 0);
    ck_assert_str_eq(rules[4].text, "every 2 e");
    model_free(model);
}
END_TEST

/* A refusal, a requirement that fails, or a warning. */
static const struct {
    const char *text, *place, *message;
} complaints[] = {
    {BLOCK "contact y >= 0", "4:9", "contact N: y >= 0"},
    {BLOCK "contact N: y = 0", "4:14", "is a constraint"},
    {BLOCK "constraint N: y >= 0", "4:17", "is a contact"},
    {BLOCK "contact N: 0 <= y <= l", "4:12", "a contact of its own"},
    {BLOCK "contact N: y' >= 0", "4:12", "has a rate"},
    {BLOCK "contact N: l >= 0", "4:12", "no coordinate"},
    {BLOCK "contact N: y >= 0, restitution e", "4:20", "bounce NUMBER"},
    {BLOCK "contact N: y >= 0, bounce e, bounce e", "4:30", "twice"},
    {BLOCK "contact N: y >= 0, bounce 3 e", "4:27", "0 <= 3 e <= 1"},
    {BLOCK "contact S: x^2 + y^2 <= l^2", "4:12", "S is no force"},
    {FLOOR "force x = -mu N", "5:11", "cannot use a multiplier"},
    {FLOOR "friction mu N", "5:10", "friction f: slip x'"},
    {FLOOR "friction f: slip x'", "5:10", "kinetic mu N"},
    {FLOOR "friction f: slip x, kinetic mu N", "5:18", "no rate"},
    {FLOOR "friction f: slip |x'|, kinetic mu N", "5:18", "not linear"},
    {FLOOR "friction f: slip x', kinetic mu", "5:30", "as in mu N"},
    {FLOOR "friction f: slip x', kinetic 0.3", "5:30", "as in 0.3 N"},
    {FLOOR "friction f: slip x', kinetic -mu N", "5:30", "opposes the slip by itself"},
    {FLOOR "friction f: slip x', kinetic mu_s N, static mu N", "5:45", "never less"},
    {FLOOR "friction f: slip x', kinetic mu N\nfriction g: slip y', kinetic f", "6:30",
     "another friction"},
    {FLOOR "when N sticks: x' = 0", "5:6", "no friction above is named N"},
    {FLOOR "when y = 0: x' = 0", "5:8", "use < or >"},
    {FLOOR "when y < 0", "5:11", "':' and what changes"},
    {FLOOR "when y < 0: stop", "5:13", "stop when"},
    {FLOOR "when y < 0: m = 2 m", "5:13", "declare it with var"},
    {FLOOR "when y < 0: x = 0, x = 1", "5:20", "twice"},
    {FLOOR "when y < 0: x' = N", "5:18", "cannot use a multiplier"},
    {FLOOR "every x: y = 0", "5:7", "cannot change with time"},
    {FLOOR "every e - 1: y = 0", "5:7", "e - 1 > 0"},
};

START_TEST(slips_are_told_with_a_mend)
{
    Error error;
    Model *model = parse(complaints[_i].text, &error);
    Setup *setup = model ? setup_new(model) : NULL;
    if (setup && setup_resolve(setup, &error)) {
        ck_assert_uint_eq(model->warnings.count, 1);
        error = model->warnings.items[0];
    }
    char place[64];
    snprintf(place, sizeof place, "model.mech:%s: ", complaints[_i].place);
    assert_contains(described(&error), complaints[_i].message);
    assert_contains(described(&error), place);
    setup_free(setup);
    model_free(model);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_statement_fills_its_list);
    ADD_TABLE_TEST(tests, slips_are_told_with_a_mend, complaints);
}
