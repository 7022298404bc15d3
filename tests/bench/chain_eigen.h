/* The chain as it is usually written, on Eigen. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Takes RK4 steps with n links of 1 kg and 1 m, from rest. Returns the first angle at the end. */
double eigen_chain_run(int n, const double *angles, double dt, int steps);

#ifdef __cplusplus
}
#endif
