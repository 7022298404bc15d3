/* The potential of forces that are written as forces: minus their work at rest, along a straight
 * line in the coordinates. For a conservative force any other line would give the same. */
#include <math.h>

#include "core/measure/routhian_private.h"

/* In halvings of the line. A jump in a force takes the most; a pole is still unsettled there. */
enum { LEAST_DEPTH = 3, MOST_DEPTH = 48 };

/* As shares of the work without its signs: what a piece may be wrong by, and the last piece. */
static const double SETTLED = 1e-12, UNSETTLED = 1e-9;

typedef struct {
    Routhian *routhian;
    const double *from, *to;
    double size;
} Line;

static double work_rate(const Line *line, double share)
{
    Routhian *routhian = line->routhian;
    for (size_t i = 0; i < routhian->n; i++)
        routhian->on_line[i] = line->from[i] + share * (line->to[i] - line->from[i]);
    routhian_evaluate_at(routhian, &routhian->applied_order, routhian->on_line);
    double sum = 0;
    for (size_t i = 0; i < routhian->n; i++)
        if (line->to[i] != line->from[i])
            sum +=
                value_of(routhian, routhian->equations->applied[i]) * (line->to[i] - line->from[i]);
    return sum;
}

/* Lobatto's rule of five points. */
static double lobatto(const Line *line, double low, double high)
{
    double middle = (low + high) / 2;
    double inner = sqrt(3.0 / 7) * (high - middle);
    double sum = 9 * (work_rate(line, low) + work_rate(line, high)) +
                 49 * (work_rate(line, middle - inner) + work_rate(line, middle + inner)) +
                 64 * work_rate(line, middle);
    return sum * (high - low) / 180;
}

static double refine(Line *line, double low, double high, double whole, int depth)
{
    double middle = (low + high) / 2;
    double left = lobatto(line, low, middle);
    double right = lobatto(line, middle, high);
    double error = fabs(left + right - whole);
    if (depth <= LEAST_DEPTH || line->size == 0)
        line->size = fmax(line->size, fabs(left) + fabs(right));
    if (!isfinite(error) || depth == MOST_DEPTH)
        return error <= UNSETTLED * line->size ? left + right : NAN;
    if (depth >= LEAST_DEPTH && error <= SETTLED * fmax(line->size, fabs(whole)))
        return left + right;
    left = refine(line, low, middle, left, depth + 1);
    return isnan(left) ? NAN : left + refine(line, middle, high, right, depth + 1);
}

double routhian_work(Routhian *routhian, const double *from, const double *to)
{
    Line line = {routhian, from, to, 0};
    return routhian->has_forces ? refine(&line, 0, 1, lobatto(&line, 0, 1), 1) : 0;
}
