#include "core/study/bracketing.h"

#include <stdlib.h>

#include "core/study/samples.h"

enum { SAMPLE_LIMIT = 5000 };
/* How many places a round narrows: the lowest roots or thresholds, or the best turning points. */
enum { MOST_BRACKETS = 16, MOST_CANDIDATES = 4 };
/* The parts that it cuts a bracket into; each side of it, for a turning point. */
enum { ROOT_PARTS = 4, DIP_PARTS = 6, EDGE_PARTS = 16 };

/* A range whose ends differ by this factor is also scanned by equal factors. */
static const double WIDE_RANGE = 100;
/* Values that differ by this share are equal but for rounding. */
static const double ROUNDING = 1e-14;
/* A turning point is dropped once it has this many times its depth still to go. */
static const double OUT_OF_REACH = 100;
typedef struct {
    Abscissas *points;
    double low, high; /* of the bracket that they must fall in */
    bool failed;
} Proposal;

void bracketing_destroy(Bracketing *search)
{
    free(search->samples.items);
}

static void propose(Proposal *proposal, double at)
{
    if (at > proposal->low && at < proposal->high)
        proposal->failed |= !LIST_ADD(*proposal->points, at);
}

static void divide(Proposal *proposal, const Sample *a, const Sample *b, size_t parts)
{
    proposal->low = a->at;
    proposal->high = b->at;
    for (size_t i = 1; i < parts; i++)
        propose(proposal, a->at + (b->at - a->at) * (double)i / (double)parts);
}

/* The secant's root is flanked at several scales, so that the next bracket is about as small as
 * the secant's error. */
static void narrow_root(Proposal *proposal, const Sample *a, const Sample *b)
{
    static const double flanks[] = {0x1p-5, 0x1p-10, 0x1p-17, 0x1p-26};
    double width = b->at - a->at;
    double secant = a->at + width * a->value / (a->value - b->value);
    divide(proposal, a, b, ROOT_PARTS);
    for (size_t i = 0; i < COUNT(flanks); i++) {
        propose(proposal, secant - flanks[i] * width);
        propose(proposal, secant + flanks[i] * width);
    }
}

static void narrow_dip(const Bracketing *search, Proposal *proposal, Triple triple, double target)
{
    double own = cost(search, triple.middle);
    double depth = depth_of(search, triple);
    if (depth <= ROUNDING * fabs(own) || own - target > OUT_OF_REACH * depth)
        return;
    if (!is_closed(search, triple.before, triple.middle))
        divide(proposal, triple.before, triple.middle, DIP_PARTS);
    if (!is_closed(search, triple.middle, triple.after))
        divide(proposal, triple.middle, triple.after, DIP_PARTS);
}

/* Whether the value changes quickly enough, on the way to an edge, to reach the target there. */
static bool may_reach_at_edge(const Bracketing *search, const Sample *inner, double target)
{
    Triple triple = triple_at(search, inner);
    double change = fabs(triple.before->value - triple.after->value);
    return triple.before == triple.after || cost(search, inner) - target <= OUT_OF_REACH * change;
}

/* Returns whether there is something at the sample, or between it and the next, closed or not. */
static bool narrow_at(const Bracketing *search, Proposal *proposal, const Sample *a)
{
    const Sample *b = a + 1;
    bool has_next = b < search->samples.items + search->samples.count;
    bool roots = search->goal == GOAL_ROOTS;
    if (roots && !is_zero(search, a) && is_dip(search, triple_at(search, a)))
        narrow_dip(search, proposal, triple_at(search, a), 0);
    if (has_next && is_edge(search, a, b) && !is_closed(search, a, b) &&
        (!roots || may_reach_at_edge(search, isfinite(a->value) ? a : b, 0)))
        divide(proposal, a, b, EDGE_PARTS);
    if (!roots)
        return has_next && is_edge(search, a, b);
    if (!has_next || !changes_sign(a, b))
        return is_zero(search, a);
    if (!is_closed(search, a, b) && !is_zero(search, a) && !is_zero(search, b))
        narrow_root(proposal, a, b);
    return true;
}

static void narrow_lowest(const Bracketing *search, Proposal *proposal)
{
    const Sample *latest = NULL;
    size_t brackets = 0;
    for (size_t i = 0; i < search->samples.count && brackets < MOST_BRACKETS; i++) {
        const Sample *a = &search->samples.items[i];
        const Sample *b = i + 1 < search->samples.count ? a + 1 : a;
        size_t before = proposal->points->count;
        if (!(latest && are_within(search, latest, b, SAME_PLACE)) &&
            narrow_at(search, proposal, a))
            latest = a;
        brackets += proposal->points->count > before;
    }
}

static void narrow_best(const Bracketing *search, Proposal *proposal)
{
    const Sample *first = search->samples.items;
    const Sample *last = first + search->samples.count - 1;
    const Sample *taken[MOST_CANDIDATES];
    for (size_t i = 0; i < MOST_CANDIDATES; i++) {
        const Sample *own = taken[i] = next_candidate(search, taken, i);
        if (!own)
            return;
        double target = cost(search, taken[0]);
        narrow_dip(search, proposal, triple_at(search, own), target);
        for (const Sample *a = own > first ? own - 1 : own; a <= own && a < last; a++)
            if (is_edge(search, a, a + 1) && !is_closed(search, a, a + 1) &&
                may_reach_at_edge(search, own, target))
                divide(proposal, a, a + 1, EDGE_PARTS);
    }
}

/* The inner points are off the round numbers, where a periodic answer could hide from all. */
static void scan(const Bracketing *search, Proposal *proposal)
{
    static const double GOLDEN = 0.6180339887498949;
    double low = proposal->low = search->low;
    double high = proposal->high = search->high;
    proposal->failed = !LIST_ADD(*proposal->points, low) || !LIST_ADD(*proposal->points, high);
    for (size_t i = 1; i + 1 < SCAN_POINTS; i++) {
        double share = ((double)i + (fmod((double)i * GOLDEN, 1) - 0.5) / 2) / (SCAN_POINTS - 1);
        propose(proposal, low + share * (high - low));
        if (low > 0 && high > WIDE_RANGE * low)
            propose(proposal, low * pow(high / low, share));
    }
}

static int by_place(const void *a, const void *b)
{
    double first = ((const Sample *)a)->at;
    double second = ((const Sample *)b)->at;
    return (first > second) - (first < second);
}

static void sort_samples(Bracketing *search)
{
    Sample *samples = search->samples.items;
    qsort(samples, search->samples.count, sizeof *samples, by_place);
    size_t kept = 1;
    for (size_t i = 1; i < search->samples.count; i++)
        if (samples[i].at > samples[kept - 1].at)
            samples[kept++] = samples[i];
    search->samples.count = kept;
}

bool bracketing_propose(Bracketing *search, Abscissas *points)
{
    Proposal proposal = {.points = points};
    size_t before = points->count;
    if (search->samples.count == 0) {
        scan(search, &proposal);
        return !proposal.failed;
    }
    sort_samples(search);
    if (search->goal == GOAL_ROOTS || search->goal == GOAL_THRESHOLDS)
        narrow_lowest(search, &proposal);
    else
        narrow_best(search, &proposal);
    search->gave_up = search->samples.count + points->count - before > SAMPLE_LIMIT;
    if (search->gave_up)
        points->count = before;
    return !proposal.failed;
}
