// The dense solvers of a decomposition, on Eigen alone, for programs that do not link to LAPACK.
#ifndef INTERPOLASSO_SPECTRAL_EIGEN_SOLVERS_H_
#define INTERPOLASSO_SPECTRAL_EIGEN_SOLVERS_H_

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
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
  const auto svd = [](Block matrix, bool with_vectors) -> Factors {
    const Eigen::JacobiSVD<Block, Eigen::NoQRPreconditioner> solver(
        matrix, with_vectors ? Eigen::ComputeFullU | Eigen::ComputeFullV : 0);
    if (!with_vectors) return {solver.singularValues(), {}, {}};
    return {solver.singularValues(), solver.matrixU(), solver.matrixV()};
  };
  const auto qr = [](Block matrix, bool pivoting) -> QrFactors {
    const auto factors = [&](const auto& solver) -> QrFactors {
      const Index side = matrix.cols();
      return {solver.householderQ() * Block::Identity(matrix.rows(), side),
              solver.matrixQR().topRows(side).template triangularView<Eigen::Upper>(),
              {}};
    };
    if (!pivoting) return factors(Eigen::HouseholderQR<Block>(matrix));
    const Eigen::ColPivHouseholderQR<Block> solver(matrix);
    QrFactors pivoted = factors(solver);
    pivoted.order = solver.colsPermutation();
    return pivoted;
  };
  return {symmetric_eigen, svd, qr};
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_EIGEN_SOLVERS_H_
