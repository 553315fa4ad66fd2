// Ridge, minimum l2-norm and gradient descent fits. A `problem` is a list from spectral_problem().
#include "glue.h"

#include "decomposition.h"
#include "interpolasso/spectral/filter.h"
#include "interpolasso/spectral/leave_one_out.h"
#include "interpolasso/support/memory.h"

using namespace interpolasso;
using Rcpp::Named;

namespace {

struct Problem {
  Problem(const Rcpp::List& list, SEXP progress)
      : runtime(Rcpp::as<int>(list["threads"]), glue::monitor(progress)),
        x(glue::as_matrix(list["x"])),
        design(*x, {Rcpp::as<bool>(list["standardize"]), Rcpp::as<bool>(list["intercept"])},
               glue::as_vector(list["weights"]), runtime),
        y(design.response(glue::as_vector(list["y"]))) {}

  // list(a0, beta) on the data's scale.
  Rcpp::List unscale(const BlockView& scaled) {
    Rcpp::NumericMatrix beta = Rcpp::no_init(scaled.rows(), scaled.cols());
    Eigen::Map<Block> values(beta.begin(), scaled.rows(), scaled.cols());
    values = design.factor().asDiagonal() * scaled;
    const Vector a0 = y.centre - cross(values, design.centre(), runtime).array();
    return Rcpp::List::create(Named("a0") = glue::to_r(a0), Named("beta") = beta);
  }

  void require_room(Index solutions) const {
    const auto entries = static_cast<double>(3 * design.cols() + 6 * short_side(design));
    require_memory(entries * static_cast<double>(solutions), "The path");
  }

  Runtime runtime;
  std::unique_ptr<Matrix> x;
  Design design;
  Response y;
};

Decomposition read_decomposition(const Rcpp::List& list, const Design& design) {
  const auto singular = glue::as_vector(list["singular"]);
  const auto rotated = glue::as_vector(list["rotated"]);
  const auto vectors = glue::as_vector(list["vectors"]);
  const auto basic = glue::as_vector(glue::field(list, "basic"));
  const Index rank = singular.size();
  const Index rows = vectors.size() == design.cols() * rank ? design.cols() : short_side(design);
  if (vectors.size() != rows * rank || rotated.size() != rank) {
    throw InputError("The fit's decomposition does not belong to its data.");
  }
  Decomposition svd{singular, Eigen::Map<const Block>(vectors.data(), rows, rank), rotated,
                    Rcpp::as<double>(list["error"])};
  if (basic.size() == 0) return svd;
  svd.independent = glue::from_one_based(list["independent"]);
  svd.basic = Eigen::Map<const Block>(basic.data(), rank, rank);
  return svd;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector singular_values_cpp(const Rcpp::List& problem, SEXP progress) {
  return glue::to_r(glue::singular_values(Problem(problem, progress).design));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List decompose_cpp(const Rcpp::List& problem, SEXP progress) {
  const Problem data(problem, progress);
  const Decomposition svd = glue::decompose(data.design, data.y.values);
  return Rcpp::List::create(Named("singular") = glue::to_r(svd.singular),
                            Named("vectors") = glue::to_r_matrix(svd.vectors),
                            Named("rotated") = glue::to_r(svd.rotated), Named("error") = svd.error,
                            Named("independent") = glue::to_one_based(svd.independent),
                            Named("basic") = glue::to_r_matrix(svd.basic));
}

// Ridge at each lambda in `s` if `rate` is 0, and otherwise gradient descent after `s` steps.
// [[Rcpp::export(rng = false)]]
Rcpp::List filter_path_cpp(const Rcpp::List& problem, const Rcpp::List& decomposition, SEXP s,
                           double rate, bool with_loo, SEXP progress) {
  Problem data(problem, progress);
  const Decomposition svd = read_decomposition(decomposition, data.design);
  const auto grid = glue::as_vector(s);
  data.require_room(grid.size());
  const Block gains =
      rate == 0 ? ridge_gains(svd.singular, grid) : descent_gains(svd.singular, rate, grid);
  const Vector residual = unexplained(data.design, svd, data.y.values);
  const Vector loo = with_loo ? leave_one_out_error(data.design, svd, residual, grid) : Vector();
  return Rcpp::List::create(
      Named("solutions") = data.unscale(filtered_coefficients(data.design, svd, gains)),
      Named("df") = glue::to_r(gains.colwise().sum().transpose()),
      Named("mse") = glue::to_r(excess_squares(svd, gains).array() + residual.squaredNorm()),
      Named("null") = data.y.values.squaredNorm(), Named("loo") = glue::to_r(loo));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List min_l2_norm_cpp(const Rcpp::List& problem, SEXP progress) {
  Problem data(problem, progress);
  const Design& design = data.design;
  const Vector& b = data.y.values;
  const Vector beta = glue::solve_ridge(design, b, 0);
  double magnitude = std::abs(data.y.centre);
  for (Index j = 0; j < design.cols(); ++j) magnitude += design.magnitude(j) * std::abs(beta[j]);
  // An implied V mixes the errors of all columns, but only of columns that are alike in scale.
  if (is_wide(design)) magnitude += std::min(design.norm().norm() * beta.norm(), 1e3 * magnitude);
  const double allowed = std::max(1e-10 * b.norm(), 10 * kEpsilon * magnitude);
  return Rcpp::List::create(Named("solutions") = data.unscale(beta),
                            Named("interpolates") = (b - product(design, beta)).norm() <= allowed);
}
