/* When Newton's method has put the end of a step back on its constraints. */
#pragma once

enum { PROJECTION_ROUNDS = 8 };

/* As a share of the largest coordinate. After such a change, what is left is its square. */
#define PROJECTION_CONVERGED 1e-12
