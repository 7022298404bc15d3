/* A typed row of masses and springs: ten times as many should cost about ten times as much. */
#include <stdlib.h>

#include "core/sim/sim.h"
#include "timing.h"

enum { FEW = 200, MANY = 2000, STEPS = 200, ROUNDS = 9 };

static const double step = 0.01;

typedef struct {
    Text text;
    Sim *sim;
    double bytes;
} Row;

/* From the text to a sim that is ready to step. */
static void load(void *context)
{
    Row *row = context;
    sim_free(row->sim);
    double before = heap_bytes();
    Error error;
    System *system = system_from_text("row.mech", row->text.bytes, row->text.length, &error);
    Setup *setup = system ? setup_new(system->model) : NULL;
    row->sim = setup ? sim_new(system, setup, (Stepping){.dt = step}, &error) : NULL;
    if (!row->sim) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    setup_free(setup);
    system_free(system);
    row->bytes = heap_bytes() - before;
}

static void advance(void *context)
{
    Sim *sim = ((Row *)context)->sim;
    if (sim_advance(sim, sim_time(sim) + STEPS * step, NULL, NULL) != SIM_REACHED)
        exit(EXIT_FAILURE);
}

int main(void)
{
    Row rows[2] = {0};
    for (size_t i = 0; i < COUNT(rows); i++)
        text_printf(&rows[i].text,
                    "param n = %d, m = 1, k = 1, alpha = 0.25\n"
                    "coord x[i] = sin(pi i/(n + 1)) for i = 1 to n\nx[0] = 0\nx[n + 1] = 0\n"
                    "U(s) = k s^2/2 + alpha s^3/3\nmass m at x[i] for i = 1 to n\n"
                    "V = sum(U(x[i + 1] - x[i]) for i = 0 to n)\n",
                    i ? MANY : FEW);
    Contender loads[] = {{load, &rows[0], 0}, {load, &rows[1], 0}};
    Contender steps[] = {{advance, &rows[0], 0}, {advance, &rows[1], 0}};
    race(loads, COUNT(loads), ROUNDS, cpu_seconds);
    race(steps, COUNT(steps), ROUNDS, cpu_seconds);

    printf("A typed row of %d masses and springs, against one of %d\n  loading: ", MANY, FEW);
    report_ratio(loads[1].seconds, "s", 1, false);
    printf("  loading: %.3g ms against %.3g ms, ", 1e3 * loads[1].seconds, 1e3 * loads[0].seconds);
    report_ratio(loads[1].seconds / loads[0].seconds, "times", 15, false);
    printf("  memory: %.3g MB against %.3g MB, ", rows[1].bytes / 1e6, rows[0].bytes / 1e6);
    report_ratio(rows[1].bytes / rows[0].bytes, "times", 15, false);
    printf("  one RK4 step: %.3g us against %.3g us, ", 1e6 * steps[1].seconds / STEPS,
           1e6 * steps[0].seconds / STEPS);
    report_ratio(steps[1].seconds / steps[0].seconds, "times", 15, false);
    for (size_t i = 0; i < COUNT(rows); i++) {
        sim_free(rows[i].sim);
        text_destroy(&rows[i].text);
    }
    return EXIT_SUCCESS;
}
