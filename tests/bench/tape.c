/* The double pendulum, read from its .mech file, beside hand-written C and GSL. */
#include "bench/closed_form.h"
#include "bench/timing.h"
#include "core/sim/batch.h"

enum { STEPS = 100000, MAP_SIDE = 48, MAP_POINTS = MAP_SIDE * MAP_SIDE, ROUNDS = 7 };
#define LONG_TIME 1000

static const System *model;

static void set_start(Setup *setup, const double *angles)
{
    Error error;
    for (size_t i = 0; i < 2; i++) {
        SettingKey key = {model->model->coordinates.items[i].start, 0};
        need(setup_assign_number(setup, key, angles[i], &error));
    }
}

static const double start[4] = {2, 2.5, 0, 0};

static Sim *new_sim(Stepping stepping)
{
    Error error;
    Setup *setup = setup_new(model->model);
    need(setup != NULL);
    set_start(setup, start);
    Sim *sim = sim_new(model, setup, stepping, &error);
    need(sim != NULL);
    setup_free(setup);
    return sim;
}

static void peer_steps(void *result)
{
    double y[4] = {start[0], start[1], 0, 0};
    for (int i = 0; i < STEPS; i++)
        peer_step(y, 1e-5);
    *(double *)result = y[1];
}

static void own_steps(void *result)
{
    Sim *sim = new_sim((Stepping){.dt = 1e-5});
    sim_advance(sim, STEPS * 1e-5, NULL, NULL);
    *(double *)result = sim_values(sim)[2];
    sim_free(sim);
}

static void peer_long_run(void *drift)
{
    gsl_odeiv2_driver *driver = peer_driver();
    double y[4] = {start[0], start[1], 0, 0};
    double t = 0;
    for (int second = 0; second <= LONG_TIME; second++) {
        need(gsl_odeiv2_driver_apply(driver, &t, second, y) == GSL_SUCCESS);
        drift_add(drift, y, second == 0);
    }
    gsl_odeiv2_driver_free(driver);
}

static void own_long_run(void *drift)
{
    Sim *sim = new_sim((Stepping){.method = METHOD_AUTO});
    for (int second = 0; second <= LONG_TIME; second++) {
        need(sim_advance(sim, second, NULL, NULL) == SIM_REACHED);
        drift_add(drift, sim_values(sim) + 1, second == 0);
    }
    sim_free(sim);
}

static void map_start(int point, double *angles)
{
    int row = point / MAP_SIDE;
    angles[0] = -3 + 6.0 * row / (MAP_SIDE - 1);
    angles[1] = -3 + 6.0 * (point % MAP_SIDE) / (MAP_SIDE - 1);
}

/* The two maps count the points that flip. */
static void peer_map(void *context)
{
    int *flips = context;
    *flips = 0;
    for (int point = 0; point < MAP_POINTS; point++) {
        double y[4] = {0};
        map_start(point, y);
        *flips += peer_flips(y);
    }
}

static void own_map(void *context)
{
    int *flips = context;
    Error error;
    Sim *sims[BATCH_LANES];
    Trigger *triggers[BATCH_LANES];
    AdvanceRequest requests[BATCH_LANES] = {0};
    for (size_t i = 0; i < BATCH_LANES; i++) {
        sims[i] = new_sim((Stepping){.dt = MAP_DT});
        triggers[i] = trigger_parse(sims[i], "abs(theta2) > pi", CONDITION_HOLDS, &error);
        need(triggers[i]);
    }
    Setup *setup = setup_new(model->model);
    Batch *batch = batch_new(sims[0]);
    need(setup && batch);
    *flips = 0;
    for (int point = 0, under_way = 1; under_way > 0;) {
        under_way = 0;
        for (size_t i = 0; i < BATCH_LANES; i++) {
            if (requests[i].sim && requests[i].outcome != SIM_BUSY) {
                *flips += requests[i].outcome == SIM_TRIPPED;
                requests[i].sim = NULL;
            }
            if (!requests[i].sim && point < MAP_POINTS) {
                double angles[2];
                map_start(point++, angles);
                set_start(setup, angles);
                need(sim_restart(sims[i], setup, &error));
                trigger_reset(triggers[i]);
                requests[i] = (AdvanceRequest){sims[i], MAP_TIME, triggers[i], SIM_BUSY};
            }
            under_way += requests[i].sim != NULL;
        }
        batch_advance(batch, requests, BATCH_LANES, NULL);
    }
    batch_free(batch);
    setup_free(setup);
    for (size_t i = 0; i < BATCH_LANES; i++) {
        trigger_free(triggers[i]);
        sim_free(sims[i]);
    }
}

static void compare_steps(void)
{
    double ends[2];
    Contender pair[] = {{peer_steps, &ends[0], 0}, {own_steps, &ends[1], 0}};
    race(pair, 2, ROUNDS, cpu_seconds);
    need(fabs(ends[0] - ends[1]) < 1e-9);
    printf("One fixed RK4 step: %.0f ns, closed-form C %.0f ns: ", pair[1].seconds * 1e9 / STEPS,
           pair[0].seconds * 1e9 / STEPS);
    report_ratio(pair[1].seconds / pair[0].seconds, "times its time", 4, false);
}

static void compare_long_runs(void)
{
    Drift drifts[2];
    Contender pair[] = {{peer_long_run, &drifts[0], 0}, {own_long_run, &drifts[1], 0}};
    race(pair, 2, ROUNDS, cpu_seconds);
    printf("1,000 s by --method auto: %.1f ms, GSL's rk8pd %.1f ms: ", pair[1].seconds * 1e3,
           pair[0].seconds * 1e3);
    report_ratio(pair[0].seconds / pair[1].seconds, "times as fast", 2.5, true);
    printf("  energy error, beside GSL's %.2g: ", drifts[0].worst / drifts[0].kinetic);
    report_ratio(drifts[1].worst / drifts[1].kinetic, "of the kinetic energy", 1e-12, false);
}

static void compare_maps(void)
{
    int flips[2];
    Contender pair[] = {{peer_map, &flips[0], 0}, {own_map, &flips[1], 0}};
    race(pair, 2, ROUNDS, cpu_seconds);
    need(abs(flips[0] - flips[1]) < MAP_POINTS / 100);
    printf("Flip-time map, %d points, one thread: %.0f ms, a plain loop %.0f ms: ", MAP_POINTS,
           pair[1].seconds * 1e3, pair[0].seconds * 1e3);
    report_ratio(pair[0].seconds / pair[1].seconds, "times as fast", 3, true);
}

int main(void)
{
    Error error;
    System *system = system_load("double-pendulum", &error);
    need(system != NULL);
    model = system;
    peer_take_parameters();
    compare_steps();
    compare_long_runs();
    compare_maps();
    system_free(system);
    return EXIT_SUCCESS;
}
