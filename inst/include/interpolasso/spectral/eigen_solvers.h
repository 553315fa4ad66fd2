// The dense solvers of a decomposition, on Eigen alone, for programs that do not link to LAPACK.
#ifndef INTERPOLASSO_SPECTRAL_EIGEN_SOLVERS_H_
#define INTERPOLASSO_SPECTRAL_EIGEN_SOLVERS_H_

#include <Eigen/Eigenvalues>
#include <Eigen/SVD>

#include "interpolasso/spectral/dense_solvers.h"
#include "interpolasso/support/errors.h"

namespace interpolasso {

inline DenseSolvers eigen_solvers() {
  const auto symmetric_eigen = [](Block matrix, bool with_vectors) -> Factors {
    matrix.transposeInPlace();
    const Eigen::SelfAdjointEigenSolver<Block> solver(
        matrix, with_vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
    if (solver.info() != Eigen::Success) throw ConvergenceError("Eigen could not decompose `x`.");
    if (!with_vectors) return {solver.eigenvalues().reverse(), {}, {}};
    return {solver.eigenvalues().reverse(), {}, solver.eigenvectors().rowwise().reverse()};
  };
  // The matrices are square, so Jacobi's method needs no QR first.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): other solvers work on it in place.
  const auto svd = [](Block matrix, bool with_vectors) -> Factors {
    const Eigen::JacobiSVD<Block, Eigen::NoQRPreconditioner> solver(
        matrix, with_vectors ? Eigen::ComputeFullU | Eigen::ComputeFullV : 0);
    if (!with_vectors) return {solver.singularValues(), {}, {}};
    return {solver.singularValues(), solver.matrixU(), solver.matrixV()};
  };
  return {symmetric_eigen, svd};
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_EIGEN_SOLVERS_H_
