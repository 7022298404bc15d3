/* How the cost of a step grows with the number of constraints. */
#include "bench/subject.h"
#include "bench/timing.h"
#include "core/base/text.h"

enum { FEW_RODS = 10, MANY_RODS = 100, STEPS = 2000, ROUNDS = 7 };
#define DT 1e-4

/* A chain of 1 m, let go at a slant, with each joint in x and y and each rod a constraint. */
static Subject open_chain(int rods)
{
    Text text = {0};
    text_printf(&text, "param l = 1/%d\nr0 = (0, 0)\n", rods);
    for (int i = 1; i <= rods; i++)
        text_printf(&text,
                    "coord x%d = %d * 0.6 l, y%d = -%d * 0.8 l\nr%d = (x%d, y%d)\n"
                    "constraint c%d: |r%d - r%d|^2 = l^2\n",
                    i, i, i, i, i, i, i, i, i, i - 1);
    text_add(&text, "L = 0");
    for (int i = 1; i <= rods; i++)
        text_printf(&text, " + |r%d'|^2/2 - 9.81 y%d", i, i);
    Error error = {0};
    Subject subject =
        subject_of(system_from_text("rods.mech", text_string(&text), text.length, &error), &error,
                   (const char *[]){NULL}, (Stepping){.dt = DT}, STEPS);
    text_destroy(&text);
    return subject;
}

int main(void)
{
    Subject chains[] = {open_chain(FEW_RODS), open_chain(MANY_RODS)};
    Contender pair[] = {{subject_run, &chains[0], 0}, {subject_run, &chains[1], 0}};
    race(pair, 2, ROUNDS, cpu_seconds);
    for (size_t i = 0; i < 2; i++) {
        insist(sim_ledger(chains[i].sim).error < 1e-6, "a chain of rods has lost its energy");
        subject_close(&chains[i]);
    }
    printf("A step of %d rods as constraints: %.1f us, of %d rods %.1f us: ", MANY_RODS,
           pair[1].seconds * 1e6 / STEPS, FEW_RODS, pair[0].seconds * 1e6 / STEPS);
    report_ratio(pair[1].seconds / pair[0].seconds, "times the cost", 25, false);
    return EXIT_SUCCESS;
}
