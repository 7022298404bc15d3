/* The models and the methods that both programs on contacts use. */
#pragma once

#include "core/models.h"

#define MODEL "param g = 9.81\n"
#define BALL                                                                                       \
    MODEL "param e = 0.8\ncoord y = 1.1\nT = y'^2/2\nV = g y\ncontact N: y >= 0.1, bounce e\n"
#define INCLINE                                                                                    \
    MODEL "param a = 20 deg\ncoord x, y\nT = (x'^2 + y'^2)/2\nV = g (x sin(a) + y "                \
          "cos(a))\ncontact N: y >= 0\nfriction f: slip x', kinetic 0.3 N, static 0.5 N\n"
#define STRING                                                                                     \
    MODEL "coord x = 0, y = -1, x' = sqrt(3.5 g)\nbob = (x, y)\nT = |bob'|^2/2\nV = g y\ncontact " \
          "S: |bob| <= 1\n"

static const Stepping methods[] = {{.method_chosen = true},
                                   {.method = METHOD_GAUSS},
                                   {.method = METHOD_DOP853},
                                   {.method = METHOD_RADAU},
                                   {.dt = 0.002}};
