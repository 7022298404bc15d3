/* Lanes, at each instruction set, against one state at a time. */
#include "core/models.h"

#include <stdio.h>

#include "core/sim/batch.h"

#define RODS                                                                                       \
    "param g = 1\ncoord x1 = 1, y1, x2 = 1, y2 = 1\nL = (x1'^2 + y1'^2 + x2'^2 + y2'^2)/2 - 4 g "  \
    "(y1 + y2)\nconstraint A: x1^2 + y1^2 = 1\nconstraint B: (x2 - x1)^2 + (y2 - y1)^2 = 1"

static const struct {
    const char *text, *swept, *condition;
    ConditionKind kind;
    Stepping stepping;
} cases[] = {
    {"use double-pendulum", "theta1", "abs(theta2) > pi", CONDITION_HOLDS, {.dt = 0.005}},
    {"use double-pendulum", "m2", "abs(theta2) > 2 pi", CONDITION_HOLDS, {.tolerance = 1e-7}},
    {"use double-pendulum", "theta1", "theta1 = 0", CONDITION_CROSSING, {.tolerance = 1e-11}},
    {"use double-pendulum", "theta1", "kinetic > 30", CONDITION_HOLDS, {.tolerance = 1e-7}},
    {"use double-pendulum", "theta1", NULL, CONDITION_HOLDS, {.method = METHOD_GAUSS}},
    {"use double-pendulum", "b", NULL, CONDITION_HOLDS, {.dt = 0.01}},
    {"use double-pendulum\nset b = 0.3",
     "theta1",
     "energy = -10",
     CONDITION_CROSSING,
     {.tolerance = 1e-9}},
    {"use driven-pendulum", "phi", "-energy = 0.5", CONDITION_CROSSING, {.tolerance = 1e-9}},
    {"use driven-pendulum", "phi", "work = 0.3", CONDITION_CROSSING, {.dt = 0.01}},
    {RODS, "g", "x2 = 0", CONDITION_CROSSING, {.tolerance = 1e-6}},
    {RODS "\ndissipation x2'^2/9", "g", "-energy = 0.5", CONDITION_CROSSING, {.dt = 0.02}},
    /* A driven constraint, a rolling one, and a crank that passes its dead centres. */
    {"param w = 1\ncoord x = 1, y\nL = (x'^2 + y'^2)/2 - y\nconstraint N: x^2 + y^2 = (1 + sin(w "
     "t)/3)^2",
     "w",
     NULL,
     CONDITION_HOLDS,
     {.tolerance = 1e-10}},
    {"param g = 1\ncoord x, y, a, a' = 1\nL = (x'^2 + y'^2 + a'^2)/2 + g x\nconstraint N: x' "
     "sin(a) = y' cos(a)",
     "g",
     NULL,
     CONDITION_HOLDS,
     {.tolerance = 1e-10}},
    {"param w = 1\ncoord x = cos(1), y = sin(1), s = 2 x, x' = -w y, y' = w x, s' = 2 x'\nL = "
     "(x'^2 + y'^2 + s'^2/9)/2\nconstraint A: x^2 + y^2 = 1\nconstraint B: (s - x)^2 + y^2 = 1",
     "w",
     NULL,
     CONDITION_HOLDS,
     {.tolerance = 1e-9}},
    {"param n = 1\ncoord x = 1\nL = x'^2/2 - (1 + x^2)^n - exp(x) + if(x > 0, log(1 + x), x)",
     "n",
     "x^2 = 0.5",
     CONDITION_CROSSING,
     {.tolerance = 1e-10}},
    {"param k = 1\ncoord x, x' = 1\nvar n\nL = x'^2/2 - 9 k x^2\nwhen x > 0: n = n + 1\nevery "
     "1.3/k: x' = x' + n",
     "k",
     "-energy = -2",
     CONDITION_CROSSING,
     {.tolerance = 1e-10}},
    {"use atwood", "M", NULL, CONDITION_HOLDS, {.tolerance = 1e-9}},
    {"use driven-pendulum", "phi", "phi' = 1", CONDITION_CROSSING, {.tolerance = 1e-8}},
    {"param k = 1\ncoord x = 1\nL = x'^2/2 + k/x + tanh(t) x",
     "k",
     NULL,
     CONDITION_HOLDS,
     {.tolerance = 1e-8}},
    {"param k = 1\ncoord x = 1\nL = x'^2/2 - k |x| - max(x, 0)^2\nforce x = -0.1 |x'| x'",
     "k",
     "sin(9 x) = 0",
     CONDITION_CROSSING,
     {.tolerance = 1e-11}},
    {"param d = 1\ncoord x = 0, x' = 1\nL = x'^2/2 - exp(-((x - d)/1e-4)^2)\nstop when x < -1",
     "d",
     "x'^2 < 0.1",
     CONDITION_HOLDS,
     {.dt = 0.01}},
    {"param d = 1\ncoord x = 0, x' = 1\nL = x'^2/2 - 1e-8/(1e-8 + (x - d)^2)",
     "d",
     NULL,
     CONDITION_HOLDS,
     {.tolerance = 1e-10}},
};

enum { WAYS = 2 * ISA_COUNT };

START_TEST(lanes_equal_the_scalar_path_to_the_bit)
{
    Stepping stepping = cases[_i / WAYS].stepping;
    if (_i / ISA_COUNT % 2 && stepping.method == METHOD_RK4)
        stepping.method = METHOD_DOP853;
    Stepping wide = stepping;
    wide.isa = (Isa)(_i % ISA_COUNT);
    System *system = system_of(cases[_i / WAYS].text);
    Sim *twins[BATCH_LANES];
    Trigger *triggers[BATCH_LANES][2];
    AdvanceRequest requests[BATCH_LANES];
    const char *condition = cases[_i / WAYS].condition;
    for (int i = 0; i < BATCH_LANES; i++) {
        char setting[64];
        snprintf(setting, sizeof setting, "%s=%g", cases[_i / WAYS].swept,
                 cases[_i / WAYS].swept[0] == 'b' ? i % 3 * 0.1 : 0.5 + 0.04 * i);
        twins[i] = sim_with(system, setting, stepping);
        for (int copy = 0; copy < 2; copy++)
            triggers[i][copy] = condition ? trigger_of(twins[i], condition, cases[_i / WAYS].kind)
                                          : trigger_at(twins[i], 2, 0.1, -1);
        requests[i] = (AdvanceRequest){sim_with(system, setting, wide), 5,
                                       i % 5 ? triggers[i][0] : NULL, SIM_BUSY};
    }

    Batch *batch = batch_new(requests[0].sim);
    ck_assert_uint_eq(batch_width(batch), stepping.method != METHOD_GAUSS ? BATCH_LANES : 1);
    for (int left = BATCH_LANES, round = 0; left > 0; round++) {
        size_t budget = 300000;
        batch_advance(batch, requests, BATCH_LANES, round % 2 ? &budget : NULL);
        if (round % 7 == 0)
            batch_release(batch, requests, BATCH_LANES);
        for (int i = 0; i < BATCH_LANES; i++) {
            if (!requests[i].sim || requests[i].outcome == SIM_BUSY)
                continue;
            ck_assert_int_eq(requests[i].outcome,
                             sim_advance(twins[i], 5, i % 5 ? triggers[i][1] : NULL, NULL));
            ck_assert_mem_eq(sim_values(requests[i].sim), sim_values(twins[i]),
                             sim_column_count(twins[i]) * sizeof(double));
            if (requests[i].outcome != SIM_TRIPPED) {
                requests[i].sim = NULL;
                left--;
            }
            requests[i].outcome = SIM_BUSY;
        }
    }
    if (stepping.method != METHOD_GAUSS)
        ck_assert_uint_gt(batch_lane_steps(batch), (size_t)10 * BATCH_LANES);
    batch_free(batch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, lanes_equal_the_scalar_path_to_the_bit, 0, WAYS * COUNT(cases));
}
