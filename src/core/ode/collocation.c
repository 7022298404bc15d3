/* The rule is worked out in long double: an error in it would be the same at every step. */
#include "core/ode/collocation.h"

#include <math.h>

typedef long double Precise;

typedef struct {
    int count;
    Precise node[MOST_STAGES], weight[MOST_STAGES];
    Precise scale[MOST_STAGES]; /* 1 over the product of a node's distances to the others */
} Nodes;

/* Newton's method on the Legendre polynomial, whose zeros are the nodes. */
static void find_node(Nodes *nodes, int index)
{
    int count = nodes->count;
    Precise x = -cos(M_PI * (index + 0.75) / (count + 0.5));
    Precise slope = 1;
    for (int round = 0; round < 6; round++) {
        Precise value = 1;
        Precise lower = 0;
        for (int degree = 1; degree <= count; degree++) {
            Precise higher = ((2 * degree - 1) * x * value - (degree - 1) * lower) / degree;
            lower = value;
            value = higher;
        }
        slope = count * (x * value - lower) / (x * x - 1);
        x -= value / slope;
    }
    nodes->node[index] = (1 + x) / 2;
    nodes->weight[index] = 1 / ((1 - x * x) * slope * slope);
}

static Precise distances(const Nodes *nodes, int j, Precise x)
{
    Precise product = 1;
    for (int k = 0; k < nodes->count; k++)
        product *= k == j ? 1 : x - nodes->node[k];
    return product;
}

static Precise basis(const Nodes *nodes, int j, Precise x)
{
    return nodes->scale[j] * distances(nodes, j, x);
}

static void expand_basis(const double *nodes, int count, int j, double *powers)
{
    powers[0] = 1;
    for (int k = 0; k < count; k++)
        for (int p = count - 1; k != j && p >= 0; p--)
            powers[p] =
                ((p ? powers[p - 1] : 0) - (nodes[k] - 0.5) * powers[p]) / (nodes[j] - nodes[k]);
}

void gauss_rule_init(GaussRule *rule, size_t blocks)
{
    int count = (int)blocks * STAGE_LANES;
    Nodes nodes = {.count = count};
    Precise once[MOST_STAGES][MOST_STAGES] = {{0}};
    *rule = (GaussRule){.blocks = blocks};
    for (int j = 0; j < count; j++) {
        find_node(&nodes, j);
        rule->node[j] = (double)nodes.node[j];
    }
    for (int j = 0; j < count; j++) {
        nodes.scale[j] = 1 / distances(&nodes, j, nodes.node[j]);
        /* The rule integrates its own polynomials exactly. */
        for (int i = 0; i < count; i++)
            for (int k = 0; k < count; k++)
                once[j][i] += nodes.node[i] * nodes.weight[k] *
                              basis(&nodes, j, nodes.node[i] * nodes.node[k]);
        rule->weight[j] = (double)nodes.weight[j];
        rule->weight_twice[j] = (double)(nodes.weight[j] * (1 - nodes.node[j]));
        rule->at_start[j] = (double)basis(&nodes, j, 0);
        rule->at_end[j] = (double)basis(&nodes, j, 1);
        expand_basis(rule->node, count, j, rule->powers[j]);
    }
    for (int j = 0; j < count; j++)
        for (int i = 0; i < count; i++) {
            Precise sum = 0;
            for (int k = 0; k < count; k++)
                sum += once[j][k] * once[k][i];
            rule->once[j][i] = (double)once[j][i];
            rule->twice[j][i] = (double)sum;
        }
}
