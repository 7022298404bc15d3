#include "bench/chain_eigen.h"

#include <Eigen/Dense>
#include <cmath>

namespace
{

/* It allocates nothing while it steps, and takes one sine and one cosine for each unordered pair.
 */
class Chain
{
  public:
    explicit Chain(int links) : n(links), mass(n, n), force(n), factors(n)
    {
    }

    void derive(const Eigen::VectorXd &y, Eigen::VectorXd &rate)
    {
        for (int i = 0; i < n; i++) {
            double carried = n - i;
            mass(i, i) = carried;
            force[i] = -carried * 9.81 * std::sin(y[i]);
            for (int j = 0; j < i; j++) {
                double sine = std::sin(y[i] - y[j]), cosine = std::cos(y[i] - y[j]);
                mass(i, j) = carried * cosine;
                force[i] -= carried * sine * y[n + j] * y[n + j];
                force[j] += carried * sine * y[n + i] * y[n + i];
            }
        }
        rate.head(n) = y.tail(n);
        rate.tail(n) = factors.compute(mass).solve(force);
    }

  private:
    int n;
    Eigen::MatrixXd mass;
    Eigen::VectorXd force;
    Eigen::LDLT<Eigen::MatrixXd> factors;
};

} // namespace

double eigen_chain_run(int n, const double *angles, double dt, int steps)
{
    Chain chain(n);
    Eigen::VectorXd y = Eigen::VectorXd::Zero(2L * n), k1 = y, k2 = y, k3 = y, k4 = y, trial = y;
    y.head(n) = Eigen::Map<const Eigen::VectorXd>(angles, n);
    for (int step = 0; step < steps; step++) {
        chain.derive(y, k1);
        chain.derive(trial = y + dt / 2 * k1, k2);
        chain.derive(trial = y + dt / 2 * k2, k3);
        chain.derive(trial = y + dt * k3, k4);
        y += dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    }
    return y[0];
}
