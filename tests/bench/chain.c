/* Times one RK4 step of the chain, against Eigen and against itself at another size. */

#include "bench/chain_eigen.h"
#include "bench/subject.h"
#include "bench/timing.h"

#define DT 1e-3

enum { ROUNDS = 15, MOST_EIGEN_LINKS = 100 };

typedef struct {
    int n, steps;
    double angles[MOST_EIGEN_LINKS], result;
} Peer;

static void run_peer(void *context)
{
    Peer *peer = context;
    peer->result = eigen_chain_run(peer->n, peer->angles, DT, peer->steps);
}

/* Starts it as a gentle curve, whose angles are also written to `angles` unless that is NULL. */
static Subject open_chain(int n, const char *solver, int steps, double *angles)
{
    char count[32];
    snprintf(count, sizeof count, "n=%d", n);
    Subject subject =
        subject_open("chain", (const char *[]){count, solver, NULL}, (Stepping){.dt = DT}, steps);
    double *phase = array_new(2 * (size_t)n, sizeof *phase);
    for (int i = 0; i < n; i++) {
        phase[i] = 0.5 + sin(0.3 * i);
        if (angles)
            angles[i] = phase[i];
    }
    Error error = {0};
    insist(sim_place(subject.sim, phase, &error), error.message);
    snapshot_free(subject.start);
    subject.start = sim_save(subject.sim);
    free(phase);
    return subject;
}

static void against_eigen(const char *title, int n, const char *solver, double target)
{
    Peer peer = {.n = n, .steps = 100};
    Subject ours = open_chain(n, solver, peer.steps, peer.angles);
    Contender contenders[] = {{subject_run, &ours, 0}, {run_peer, &peer, 0}};
    race(contenders, COUNT(contenders), ROUNDS, cpu_seconds);
    insist(fabs(sim_values(ours.sim)[1] - peer.result) < 1e-9, "the chain and Eigen's disagree");
    printf("%s, %d links: %.3g us a step, Eigen %.3g us: ", title, n,
           1e6 * contenders[0].seconds / peer.steps, 1e6 * contenders[1].seconds / peer.steps);
    report_ratio(contenders[1].seconds / contenders[0].seconds, "times as fast", target, true);
    subject_close(&ours);
}

/* What one more running copy takes from the heap. */
static double copy_bytes(const Subject *subject)
{
    double before = heap_bytes();
    Sim *copy = sim_clone(subject->sim);
    double bytes = heap_bytes() - before;
    sim_free(copy);
    return bytes;
}

static void against_itself(void)
{
    enum { STEPS = 50, MORE_STEPS = 10 * STEPS }; /* so that both run for as long */
    Subject small = open_chain(1000, "solver=linear", MORE_STEPS, NULL);
    Subject large = open_chain(10000, "solver=linear", STEPS, NULL);
    Contender contenders[] = {{subject_run, &small, 0}, {subject_run, &large, 0}};
    race(contenders, COUNT(contenders), ROUNDS, cpu_seconds);
    double small_step = contenders[0].seconds / MORE_STEPS;
    double large_step = contenders[1].seconds / STEPS;
    printf("Linear chain, 10,000 links: %.3g us a step, 1,000 links %.3g us: ", 1e6 * large_step,
           1e6 * small_step);
    report_ratio(large_step / small_step, "times the time", 13, false);
    double small_bytes = copy_bytes(&small), large_bytes = copy_bytes(&large);
    printf("Linear chain, 10,000 links: %.0f kB, 1,000 links %.0f kB: ", large_bytes / 1e3,
           small_bytes / 1e3);
    report_ratio(large_bytes / small_bytes, "times the memory", 13, false);
    subject_close(&small);
    subject_close(&large);
}

int main(void)
{
    against_eigen("Dense chain", 30, "solver=dense", 3);
    against_eigen("Linear chain", 100, "solver=linear", 70);
    against_itself();
    return EXIT_SUCCESS;
}
