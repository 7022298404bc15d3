#include "core/ode/interpolant.h"

#include <math.h>

/* Horner's rule, without the constant. */
static double change_by(const Interpolant *interpolant, const double *terms, double share)
{
    double sum = 0;
    for (size_t power = interpolant->degree; power > 0; power--)
        sum = (sum + terms[power]) * share;
    return sum;
}

double interpolant_value(const Interpolant *interpolant, size_t index, double share)
{
    const double *terms = interpolant_terms(interpolant, index);
    return terms[0] + change_by(interpolant, terms, share);
}

/* Taylor's form about the middle, with every term at its worst. */
Interval interpolant_slope(const Interpolant *interpolant, size_t index, Interval shares)
{
    double terms[MOST_DEGREE] = {0};
    size_t count = interpolant->degree;
    double middle = (shares.low + shares.high) / 2;
    for (size_t power = 0; power < count; power++)
        terms[power] = (double)(power + 1) * interpolant_terms(interpolant, index)[power + 1];
    for (size_t first = 0; first + 1 < count; first++)
        for (size_t power = count - 1; power-- > first;)
            terms[power] += middle * terms[power + 1];
    double spread = 0;
    for (size_t power = count; power-- > 1;)
        spread = (spread + fabs(terms[power])) * (shares.high - middle);
    return (Interval){terms[0] - spread, terms[0] + spread};
}

void interpolant_pin_end(Interpolant *interpolant, size_t index, double value)
{
    double *terms = interpolant_terms(interpolant, index);
    terms[2] += (value - terms[0]) - change_by(interpolant, terms, 1);
}

/* Bjorck and Pereyra's method. */
void polynomial_fit(size_t degree, const double *nodes, double *terms)
{
    for (size_t k = 0; k < degree; k++)
        for (size_t i = degree; i > k; i--)
            terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - k - 1]);
    for (size_t k = degree; k-- > 0;)
        for (size_t i = k; i < degree; i++)
            terms[i] -= nodes[k] * terms[i + 1];
}
