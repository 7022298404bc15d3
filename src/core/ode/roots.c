/* False position with the Illinois rule (Dowell and Jarratt, 1971). Every fourth round halves,
 * which bounds the worst case. */
#include "core/ode/roots.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

RootBracket root_refine(RootFunction function, RootBracket bracket, double resolution)
{
    double weights[2] = {1, 1}; /* of the values before and after */
    int last_side = -1;
    for (int round = 1;; round++) {
        RootSample low = bracket.before;
        RootSample high = bracket.after;
        double least = fmax(resolution, DBL_EPSILON * high.at);
        if (!(high.at - low.at > 2 * least))
            return bracket;
        double share = low.value * weights[0] / (low.value * weights[0] - high.value * weights[1]);
        if (round % 4 == 0 || !(share >= 0 && share <= 1))
            share = 0.5;
        double nearest = low.at + fmax(resolution, DBL_EPSILON * low.at);
        double x = fmin(fmax(low.at + share * (high.at - low.at), nearest), high.at - least);
        RootSample next = {x, function.at(function.context, x)};
        bool past = next.value > 0;
        *(past ? &bracket.after : &bracket.before) = next;
        weights[past] = 1;
        if (past == last_side)
            weights[!past] /= 2;
        last_side = past;
    }
}
