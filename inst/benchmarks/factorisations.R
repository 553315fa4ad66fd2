# The package's own factorisations against Eigen's, which a portable build compiles for the baseline
# instruction set, and against R's LAPACK. The error is that of the log determinant.

Rcpp::sourceCpp(code = '
// [[Rcpp::depends(BH, interpolasso, RcppEigen)]]
// [[Rcpp::plugins(cpp17)]]
#pragma GCC diagnostic ignored "-Wignored-attributes"
#include <Rcpp/Lightest>
#include <Eigen/Dense>
#include <interpolasso/linalg/cholesky.h>
#include <interpolasso/linalg/dense_svd.h>
#include <interpolasso/linalg/tridiagonal.h>
#include <interpolasso/ridge/graded.h>
using namespace interpolasso;

Vector ours(const std::string& method, Block a) {
  Runtime runtime;
  if (method == "cholesky") {
    cholesky::factorise(a, 0, runtime);
    return a.diagonal().cwiseAbs2();
  }
  if (method == "qr") {
    Block r = Block::Zero(a.cols(), a.cols());
    absorb_rows(r, a, runtime);
    return r.diagonal();
  }
  if (method == "pivoted") {
    Householder qr(a, runtime);
    for (Index farthest = 0; qr.rank() < a.cols(); qr.eliminate(farthest)) {
      qr.distances().maxCoeff(&farthest);
    }
    return qr.upper().diagonal();
  }
  if (method == "svd") return dense_svd(a, Sides::kBoth, runtime).values;
  if (method == "eigen") return Tridiagonal(a, runtime).eigen(true).values;
  return graded::decompose(a, Vector::Constant(a.cols(), kEpsilon), runtime).factors.values;
}

Vector by_eigen(const std::string& method, const Block& a) {
  const int both = Eigen::ComputeThinU | Eigen::ComputeThinV;
  if (method == "cholesky") return a.llt().matrixLLT().diagonal().cwiseAbs2();
  if (method == "qr") return a.householderQr().matrixQR().diagonal();
  if (method == "pivoted") return a.colPivHouseholderQr().matrixQR().diagonal();
  if (method == "svd") return Eigen::BDCSVD<Block>(a, both).singularValues();
  if (method == "eigen") return Eigen::SelfAdjointEigenSolver<Block>(a).eigenvalues();
  return Eigen::JacobiSVD<Block>(a, both).singularValues();
}

// [[Rcpp::export(rng = false)]]
std::vector<double> factorise(std::string method, Rcpp::NumericMatrix x, bool own) {
  const Eigen::Map<const Block> a(x.begin(), x.nrow(), x.ncol());
  const Vector values = own ? ours(method, a) : by_eigen(method, a);
  return {values.data(), values.data() + values.size()};
}')

titles <- c(
  cholesky = "Cholesky", qr = "QR", pivoted = "Pivoted QR", svd = "SVD", eigen = "Symmetric eigen",
  jacobi = "Jacobi SVD"
)
# R offers LAPACK's QR only with pivoting, and none of its Jacobi methods.
lapack <- list(
  cholesky = function(a) diag(chol(a))^2, qr = function(a) diag(qr(a, LAPACK = TRUE)$qr),
  svd = function(a) La.svd(a)$d, eigen = function(a) eigen(a, symmetric = TRUE)$values
)
lapack$pivoted <- lapack$qr

for (method in names(titles)) {
  # Eigen's Jacobi method takes minutes at 1000.
  for (size in c(50, 300, if (method != "jacobi") 1000)) {
    a <- matrix(rnorm(size^2), size) + diag(3 * sqrt(size), size)
    if (method %in% c("cholesky", "eigen")) a <- crossprod(a)
    peers <- list(Eigen = function() factorise(method, a, FALSE))
    if (method %in% names(lapack)) peers$LAPACK <- function() lapack[[method]](a)
    truth <- c(determinant(a)$modulus)
    compare(
      paste0(titles[[method]], ", ", size), function() factorise(method, a, TRUE), peers,
      target = 1, accuracy = function(values) abs(sum(log(abs(values))) - truth), rounds = 3
    )
  }
}
