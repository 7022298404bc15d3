/* The instruments as the lab uses them: on a budget, a little at a time. */
#include <string.h>

#include "core/measure/lyapunov.h"
#include "core/measure/modes.h"
#include "core/measure/period.h"
#include "core/measure/spectrum.h"
#include "core/measure/twins.h"
#include "support/suite.h"

static System *opened;
static Sim *sim;
static Error error;

static void open_system(const char *name, const char *setting)
{
    opened = system_load(name, &error);
    ck_assert_msg(opened != NULL, "%s", error.message);
    Setup *setup = setup_new(opened->model);
    ck_assert(!setting || setup_assign_text(setup, setting, NULL, &error));
    sim = sim_new(opened, setup, (Stepping){0}, &error);
    ck_assert_msg(sim != NULL, "%s", error.message);
    setup_free(setup);
}

static void close_system(void)
{
    sim_free(sim);
    system_free(opened);
}

typedef struct {
    const Task *task;
    Text bytes;
} Rows;

static void keep_row(void *context, const double *row)
{
    Rows *rows = context;
    text_add_bytes(&rows->bytes, (const char *)row, table_width(&rows->task->table) * sizeof *row);
}

static Text measure(const Instrument *instrument, bool in_pieces)
{
    Rows rows = {0};
    Sim *copy = sim_clone(sim);
    Task *task = task_new(instrument, copy, (RowSink){keep_row, &rows}, &error);
    ck_assert_msg(task != NULL, "%s", error.message);
    rows.task = task;
    task_begin(task, copy);
    for (int tick = 0; in_pieces && task->state == TASK_RUNNING; tick++) {
        size_t budget = tick % 2 ? 1 : 20000;
        task_advance(task, 0.0037 * tick, &budget);
        ck_assert(sim_time(copy) <= 0.0037 * tick);
    }
    ck_assert_int_eq(task_advance(task, INFINITY, NULL), TASK_DONE);
    task_free(task);
    sim_free(copy);
    return rows.bytes;
}

static const Instrument instruments[] = {
    {&instrument_trajectory, .time.seconds = 2},
    {&instrument_section, .time.seconds = 8, .condition = "theta1 = 0"},
    {&instrument_escape, .condition = "abs(theta2) > pi"},
    {&instrument_period, .time.seconds = 8},
    {&instrument_period, .time.seconds = 8, .of = "kinetic"},
    {&instrument_spectrum, .time.seconds = 8, .every.seconds = 0.1},
    {&instrument_lyapunov, .time.seconds = 8},
};

START_TEST(the_answer_does_not_depend_on_how_the_work_is_cut_up)
{
    open_system("double-pendulum", NULL);
    Text whole = measure(&instruments[_i], false);
    Text pieces = measure(&instruments[_i], true);
    ck_assert_uint_gt(whole.length, 0);
    ck_assert_uint_eq(pieces.length, whole.length);
    ck_assert(memcmp(whole.bytes, pieces.bytes, whole.length) == 0);
    text_destroy(&whole);
    text_destroy(&pieces);
    close_system();
}
END_TEST

START_TEST(a_system_started_in_a_mode_stays_in_it)
{
    open_system("double-pendulum", _i ? "b=0.4" : NULL);
    ck_assert(sim_place(sim, (double[4]){0.1}, &error));
    Modes modes;
    ck_assert_msg(modes_find(&modes, sim, &error), "%s", error.message);
    ck_assert(modes.damped == (_i == 1) && !modes.gyroscopic);
    double phase[4];
    modes_excite(&modes, 1, 1e-5, phase);
    ck_assert(sim_place(sim, phase, &error));
    double period = 2 * M_PI / modes.modes[1].omega;
    ck_assert_int_eq(sim_advance(sim, period, NULL, NULL), SIM_REACHED);
    for (size_t i = 0; i < 4; i++)
        assert_near(sim_values(sim)[1 + i], phase[i] * exp(-modes.modes[1].decay * period), 1e-11);
    modes_destroy(&modes);
    close_system();
}
END_TEST

START_TEST(twins_part_in_chaos_and_keep_together_without_it)
{
    open_system(_i ? "double-pendulum" : "pendulum", NULL);
    Twins *twins = twins_new(sim, 5, 1e-8, &error);
    Twins *hurried = twins_new(sim, 5, 1e-8, &error);
    ck_assert(twins && hurried);
    ck_assert(twins_separation(twins) > 1e-9 && twins_separation(twins) < 1e-7);
    for (size_t budget = 50000; !twins_advance(hurried, 20, &budget);)
        budget = 50000;
    ck_assert(twins_advance(twins, 20, NULL));
    ck_assert(twins_time(twins) == 20 && twins_time(hurried) == 20);
    ck_assert(sim_values(twins_sim(twins, 4))[1] == sim_values(twins_sim(hurried, 4))[1]);
    ck_assert(_i ? twins_separation(twins) > 1e-3 : twins_separation(twins) < 1e-6);
    ck_assert(_i ? twins_exponent(twins) > 0.6 : twins_exponent(twins) < 0.2);
    twins_free(twins);
    twins_free(hurried);
    ck_assert_ptr_null(twins_new(sim, TWINS_LIMIT + 1, 1e-8, &error));
    close_system();
}
END_TEST

START_TEST(more_twins_than_lanes_each_move_as_they_would_alone)
{
    open_system("double-pendulum", NULL);
    Twins *twins = twins_new(sim, TWINS_LIMIT, 1e-3, &error);
    Sim *alone[TWINS_LIMIT];
    for (size_t i = 0; i < TWINS_LIMIT; i++)
        alone[i] = sim_clone(twins_sim(twins, i));
    for (size_t budget = 500000; !twins_advance(twins, 1, &budget);)
        budget = 500000;
    for (size_t i = 0; i < TWINS_LIMIT; i++) {
        ck_assert_int_eq(sim_advance(alone[i], 1, NULL, NULL), SIM_REACHED);
        ck_assert_double_eq(sim_phase(twins_sim(twins, i))[1], sim_phase(alone[i])[1]);
        sim_free(alone[i]);
    }
    twins_free(twins);
    close_system();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, more_twins_than_lanes_each_move_as_they_would_alone);
    ADD_TABLE_TEST(tests, the_answer_does_not_depend_on_how_the_work_is_cut_up, instruments);
    tcase_add_loop_test(tests, a_system_started_in_a_mode_stays_in_it, 0, 2);
    tcase_add_loop_test(tests, twins_part_in_chaos_and_keep_together_without_it, 0, 2);
}
