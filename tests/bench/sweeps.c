/* Sweeps by the whole program on one thread, output included, beside peers in C. */
#include <string.h>
#include <sys/resource.h>

#include "bench/closed_form.h"
#include "bench/timing.h"

enum { ROUNDS = 7, ENSEMBLE_SIDE = 48, MAP_SIDE = 80, DRIVES = 140, STROBES = 51 };

static const char *program;

static double seconds_with_children(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return cpu_seconds() + (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/* A command, and one column of what it prints; an empty cell is nan. */
typedef struct {
    const char *arguments;
    size_t column, count;
    double cells[DRIVES * STROBES];
} Command;

static void run_command(void *context)
{
    Command *command = context;
    char line[4096];
    snprintf(line, sizeof line, "exec %s %s --threads 1 2>/dev/null", program, command->arguments);
    FILE *rows = popen(line, "r"); /* NOLINT(cert-env33-c): the commands are those below */
    need(rows && fgets(line, sizeof line, rows));
    for (command->count = 0; fgets(line, sizeof line, rows); command->count++) {
        char *cell = line;
        char *end;
        for (size_t i = 0; i < command->column; i++)
            cell += strcspn(cell, ",") + 1;
        double value = strtod(cell, &end);
        need(command->count < COUNT(command->cells));
        command->cells[command->count] = end > cell ? value : NAN;
    }
    need(pclose(rows) == 0);
}

static void place(double *y, int point, int side, double reach)
{
    int row = point / side;
    y[0] = reach * (2.0 * row / (side - 1) - 1);
    y[1] = reach * (2.0 * (point % side) / (side - 1) - 1);
    y[2] = y[3] = 0;
}

static void peer_ensemble(void *context)
{
    double *worst = context;
    gsl_odeiv2_driver *driver = peer_driver();
    for (int point = 0; point < ENSEMBLE_SIDE * ENSEMBLE_SIDE; point++) {
        double y[4];
        double t = 0;
        Drift drift;
        place(y, point, ENSEMBLE_SIDE, 2.9);
        drift_add(&drift, y, true);
        gsl_odeiv2_driver_reset_hstart(driver, 1e-3);
        need(gsl_odeiv2_driver_apply(driver, &t, 10, y) == GSL_SUCCESS);
        drift_add(&drift, y, false);
        *worst = fmax(*worst, drift.worst);
    }
    gsl_odeiv2_driver_free(driver);
}

static void compare_ensembles(void)
{
    static Command own = {"run double-pendulum theta1=-2.9:2.9:48 theta2=-2.9:2.9:48 --time 10 "
                          "--every 10 --method auto",
                          .column = 9};
    double peer_worst = 0;
    double worst = 0;
    Contender pair[] = {{peer_ensemble, &peer_worst, 0}, {run_command, &own, 0}};
    race(pair, 2, ROUNDS, seconds_with_children);
    need(own.count == (size_t)2 * ENSEMBLE_SIDE * ENSEMBLE_SIDE);
    for (size_t i = 0; i < own.count; i += 2)
        worst = fmax(worst, fabs(own.cells[i + 1] - own.cells[i]));
    printf("48x48 double pendulums for 10 s: %.0f ms, GSL's rk8pd %.0f ms: ", pair[1].seconds * 1e3,
           pair[0].seconds * 1e3);
    report_ratio(pair[0].seconds / pair[1].seconds, "times as fast", 4, true);
    printf("  worst energy error, beside GSL's %.2g: ", peer_worst);
    report_ratio(worst, "J", 5e-12, false);
}

static void peer_map(void *context)
{
    int *flips = context;
    *flips = 0;
    for (int point = 0; point < MAP_SIDE * MAP_SIDE; point++) {
        double y[4];
        place(y, point, MAP_SIDE, 3);
        *flips += peer_flips(y);
    }
}

static void compare_maps(void)
{
    static Command own = {"escape double-pendulum theta1=-3:3:80 theta2=-3:3:80 --time 10 "
                          "--when 'abs(theta2) > pi' --dt 0.005",
                          .column = 2};
    int flips;
    Contender pair[] = {{peer_map, &flips, 0}, {run_command, &own, 0}};
    race(pair, 2, ROUNDS, seconds_with_children);
    for (size_t i = 0; i < own.count; i++)
        flips -= !isnan(own.cells[i]);
    need(abs(flips) < MAP_SIDE * MAP_SIDE / 100);
    printf("An 80x80 flip-time map: %.0f ms, a plain loop %.0f ms: ", pair[1].seconds * 1e3,
           pair[0].seconds * 1e3);
    report_ratio(pair[0].seconds / pair[1].seconds, "times as fast", 4, true);
}

/* After how many strobes the angle repeats; 0 if it does not. */
static size_t cycle_of(const double *angles)
{
    for (size_t cycle = 1; cycle <= STROBES / 2; cycle++) {
        double miss = 0;
        for (size_t i = cycle; i < STROBES; i++)
            miss = fmax(miss, fabs(angles[i] - angles[i - cycle]));
        if (miss < 1e-4)
            return cycle;
    }
    return 0;
}

#define DIAGRAM "section driven-pendulum gamma=1.06:1.087:140 --strobe 1 --skip 100 --time 150"

static void compare_diagrams(void)
{
    static Command by_rk4 = {DIAGRAM " --method rk4 --tol 5e-14", .column = 2};
    static Command own = {DIAGRAM, .column = 2};
    Contender pair[] = {{run_command, &by_rk4, 0}, {run_command, &own, 0}};
    race(pair, 2, ROUNDS, seconds_with_children);
    need(own.count == COUNT(own.cells) && by_rk4.count == own.count);
    size_t cycles = 0;
    for (size_t i = 0; i < own.count; i += STROBES) {
        need(cycle_of(own.cells + i) == cycle_of(by_rk4.cells + i));
        cycles += cycle_of(own.cells + i) > 0;
    }
    printf("A bifurcation diagram, with the same %zu cycles: %.0f ms, by rk4 %.0f ms: ", cycles,
           pair[1].seconds * 1e3, pair[0].seconds * 1e3);
    report_ratio(pair[0].seconds / pair[1].seconds, "times as fast", 5, true);
}

int main(int count, char **arguments)
{
    insist(count == 2, "give the path of pendula");
    program = arguments[1];
    peer_take_parameters();
    compare_ensembles();
    compare_maps();
    compare_diagrams();
    return EXIT_SUCCESS;
}
