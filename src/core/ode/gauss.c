#include "core/ode/gauss.h"

#include <math.h>

enum { S = GAUSS_STAGES };

/* The constant of gauss_error, fitted so that the double pendulum errs by less than asked. */
#define ERROR_SHARE 0.03

/* The rule is worked out in long double: an error in it would be the same at every step. */
typedef long double Precise;

/* Newton's method on the Legendre polynomial, whose zeros are the nodes. */
static void find_node(int index, Precise *node, Precise *weight)
{
    Precise x = -cos(M_PI * (index + 0.75) / (S + 0.5));
    Precise slope = 1;
    for (int round = 0; round < 6; round++) {
        Precise value = 1;
        Precise lower = 0;
        for (int degree = 1; degree <= S; degree++) {
            Precise higher = ((2 * degree - 1) * x * value - (degree - 1) * lower) / degree;
            lower = value;
            value = higher;
        }
        slope = S * (x * value - lower) / (x * x - 1);
        x -= value / slope;
    }
    *node = (1 + x) / 2;
    *weight = 1 / ((1 - x * x) * slope * slope);
}

static Precise basis(const Precise *nodes, int j, Precise x)
{
    Precise product = 1;
    for (int k = 0; k < S; k++)
        if (k != j)
            product *= (x - nodes[k]) / (nodes[j] - nodes[k]);
    return product;
}

static void expand_basis(const double *nodes, int j, double *powers)
{
    powers[0] = 1;
    for (int k = 0; k < S; k++)
        for (int p = S - 1; k != j && p >= 0; p--)
            powers[p] =
                ((p ? powers[p - 1] : 0) - (nodes[k] - 0.5) * powers[p]) / (nodes[j] - nodes[k]);
}

void gauss_rule_init(GaussRule *rule)
{
    Precise nodes[S];
    Precise weights[S];
    Precise once[S][S] = {{0}};
    *rule = (GaussRule){0};
    for (int j = 0; j < S; j++) {
        find_node(j, &nodes[j], &weights[j]);
        rule->node[j] = (double)nodes[j];
    }
    for (int j = 0; j < S; j++) {
        /* The rule integrates its own polynomials exactly. */
        for (int i = 0; i < S; i++)
            for (int k = 0; k < S; k++)
                once[j][i] += nodes[i] * weights[k] * basis(nodes, j, nodes[i] * nodes[k]);
        rule->weight[j] = (double)weights[j];
        rule->weight_twice[j] = (double)(weights[j] * (1 - nodes[j]));
        rule->at_start[j] = (double)basis(nodes, j, 0);
        rule->at_end[j] = (double)basis(nodes, j, 1);
        expand_basis(rule->node, j, rule->powers[j]);
    }
    for (int j = 0; j < S; j++)
        for (int i = 0; i < S; i++) {
            Precise sum = 0;
            for (int k = 0; k < S; k++)
                sum += once[j][k] * once[k][i];
            rule->once[j][i] = (double)once[j][i];
            rule->twice[j][i] = (double)sum;
        }
}

static double weigh(const double *weights, const double *slopes)
{
    double sums[2] = {0, 0};
    for (int k = 0; k < S; k++)
        sums[k % 2] += weights[k] * slopes[k];
    return sums[0] + sums[1];
}

static void add_compensated(const GaussStep *step, size_t i, double change, double *y,
                            double *carry)
{
    double addend = change + step->carry[i];
    double sum = step->y[i] + addend;
    double taken = sum - step->y[i];
    carry[i] = (step->y[i] - (sum - taken)) + (addend - taken);
    y[i] = sum;
}

void gauss_finish(const GaussStep *step, double *y, double *carry)
{
    size_t n = step->ode->n;
    double h = step->h;
    for (size_t i = 0; i <= n; i++) {
        const double *slopes = step->slopes + i * S;
        add_compensated(step, n + i, h * weigh(step->rule->weight, slopes), y, carry);
        if (i == n)
            break;
        double gain = step->carry[n + i] + h * weigh(step->rule->weight_twice, slopes);
        add_compensated(step, i, h * (step->y[n + i] + gain), y, carry);
    }
}

void gauss_error(const GaussStep *step, const double *first, const double *last, double *error)
{
    size_t n = step->ode->n;
    for (size_t i = 0; i <= n; i++) {
        const double *slopes = step->slopes + i * S;
        double defect = fabs(first[i] - weigh(step->rule->at_start, slopes)) +
                        fabs(last[i] - weigh(step->rule->at_end, slopes));
        double variation = fabs(first[i] - slopes[S / 2]) + fabs(last[i] - slopes[S / 2]) + defect;
        variation += 0.01 * fabs(last[i]); /* so that rounding in a steady slope is no jump */
        error[n + i] = defect > 0 ? ERROR_SHARE * step->h * defect * (defect / variation) : 0;
        if (i < n)
            error[i] = step->h * error[n + i];
    }
}
