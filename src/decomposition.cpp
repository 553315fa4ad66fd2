// The only file that calls LAPACK.
// Armadillo would print its warnings through R, which only the main thread may touch.
#define ARMA_WARN_LEVEL 0
#include <RcppArmadillo/Lighter>

#include "decomposition.h"
#include "interpolasso/spectral/cholesky.h"
#include "interpolasso/spectral/decompose.h"
#include "interpolasso/spectral/filter.h"

namespace interpolasso::glue {
namespace {

arma::mat borrow(Block& matrix) {
  return arma::mat(matrix.data(), matrix.rows(), matrix.cols(), false, true);
}

Eigen::Map<const Block> view(const arma::mat& matrix) {
  return {matrix.memptr(), static_cast<Index>(matrix.n_rows), static_cast<Index>(matrix.n_cols)};
}

void require_success(bool succeeded) {
  if (!succeeded) throw ConvergenceError("LAPACK could not decompose `x`.");
}

Factors symmetric_eigen(Block matrix, bool with_vectors) {
  arma::mat whole = borrow(matrix), vectors;
  whole = arma::symmatu(whole);
  arma::vec values;
  require_success(with_vectors ? arma::eig_sym(values, vectors, whole)
                               : arma::eig_sym(values, whole));
  return {view(values).reverse(), {}, view(vectors).rowwise().reverse()};
}

Factors svd(Block matrix, bool with_vectors) {
  const arma::mat whole = borrow(matrix);
  arma::mat left, right;
  arma::vec values;
  require_success(with_vectors ? arma::svd_econ(left, values, right, whole)
                               : arma::svd(values, whole));
  return {view(values), view(left), view(right)};
}

}  // namespace

Decomposition decompose(const Design& design, const VectorView& b) {
  return interpolasso::decompose(design, b, {symmetric_eigen, svd});
}

Vector singular_values(const Design& design) { return decompose(design, Vector()).singular; }

Vector solve_ridge(const Design& design, const VectorView& b, double lambda) {
  require_decomposition_memory(design, 2);
  if (std::optional<Vector> beta = ridge_by_cholesky(design, b, lambda)) return *beta;
  const Decomposition svd = decompose(design, b);
  return filtered_coefficients(design, svd, ridge_gains(svd.singular, Vector::Constant(1, lambda)));
}

}  // namespace interpolasso::glue
