// Ridge, minimum l2-norm and gradient descent fits. A `problem` is a list from spectral_problem().
#include "glue.h"

#include <optional>

#include "decomposition.h"
#include "interpolasso/base/memory.h"

using namespace interpolasso;
using Rcpp::Named;

namespace {

struct Call {
  Call(const Rcpp::List& list, SEXP progress)
      : runtime(glue::steered_runtime(Rcpp::as<int>(list["threads"]), progress)),
        x(glue::as_matrix(list["x"])),
        problem(*x, glue::as_vector(list["y"]),
                {Rcpp::as<bool>(list["standardize"]), Rcpp::as<bool>(list["intercept"])},
                glue::as_vector(list["weights"]), runtime),
        design(problem.design()),
        b(problem.b()) {}

  // list(a0, beta, kkt, rank, work), on the data's scale.
  Rcpp::List solutions(const SpectralFits& fits) {
    require_memory(static_cast<double>(2 * x->cols() * fits.beta.cols()), "The path");
    Rcpp::NumericMatrix beta = Rcpp::no_init(x->cols(), fits.beta.cols());
    const Vector a0 =
        problem.unscale(fits.beta, Eigen::Map<Block>(beta.begin(), x->cols(), fits.beta.cols()));
    return Rcpp::List::create(
        Named("a0") = glue::to_r(a0), Named("beta") = beta, Named("kkt") = glue::to_r(fits.kkt),
        Named("rank") = static_cast<int>(fits.rank), Named("work") = glue::to_r(runtime.log()));
  }

  Runtime runtime;
  std::unique_ptr<Matrix> x;
  SpectralProblem problem;
  const Design& design;
  const Vector& b;
};

// 0 where the list has no such element.
double number(SEXP list, const char* name) {
  const auto values = glue::as_vector(glue::field(list, name));
  return values.size() == 0 ? 0 : values[0];
}

// list(s, rate), without a rate for ridge.
Filter as_filter(SEXP list) {
  return {glue::as_vector(glue::field(list, "s")), number(list, "rate")};
}

// The grid's length for ridge's default, a list for as_filter(), or an R function that takes the
// eigenvalues and returns such a list.
FilterPlan as_plan(SEXP plan) {
  return [plan](const Vector& singular) -> Filter {
    if (Rf_isInteger(plan)) return {default_ridge_grid(singular, Rf_asInteger(plan))};
    if (!Rf_isFunction(plan)) return as_filter(plan);
    const Rcpp::List filter = Rcpp::Function{plan}(glue::to_r(singular.cwiseAbs2()));
    return as_filter(filter);
  };
}

Rcpp::List to_stored(const Decomposition& svd) {
  return Rcpp::List::create(Named("singular") = glue::to_r(svd.singular),
                            Named("vectors") = glue::to_r_matrix(svd.vectors),
                            Named("rotated") = glue::to_r(svd.rotated), Named("error") = svd.error,
                            Named("cut") = svd.cut, Named("lead") = svd.lead,
                            Named("damping") = glue::to_r_matrix(svd.damping));
}

// Gives nothing for a decomposition of another shape, as of the design with its empty columns.
std::optional<Decomposition> from_stored(SEXP list, const Design& design) {
  const auto part = [list](const char* name) { return glue::as_vector(glue::field(list, name)); };
  const auto vectors = part("vectors"), damping = part("damping");
  const Index rank = part("singular").size();
  const Index rows = vectors.size() == design.cols() * rank ? design.cols() : short_side(design);
  if (rank == 0 || vectors.size() != rows * rank || part("rotated").size() != rank)
    return std::nullopt;
  return Decomposition{part("singular"),
                       Block::Map(vectors.data(), rows, rank),
                       part("rotated"),
                       number(list, "error"),
                       number(list, "cut"),
                       number(list, "lead"),
                       Block::Map(damping.data(), damping.size() / rank, rank)};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List singular_values_cpp(const Rcpp::List& problem, SEXP progress) {
  Call call(problem, progress);
  const Vector singular = glue::singular_values(call.design);
  return Rcpp::List::create(Named("singular") = glue::to_r(singular),
                            Named("work") = glue::to_r(call.runtime.log()));
}

// `plan` is for as_plan().
// [[Rcpp::export(rng = false)]]
Rcpp::List spectral_path_cpp(const Rcpp::List& problem, SEXP plan, bool with_loo,
                             bool keep_decomposition, SEXP progress) {
  Call call(problem, progress);
  const SpectralPath path = glue::spectral_path(call.design, call.b, as_plan(plan));
  const PathStatistics statistics = path_statistics(call.problem, path, with_loo);
  Rcpp::List result = Rcpp::List::create(
      Named("solutions") = call.solutions(path.fits), Named("s") = glue::to_r(path.filter.grid),
      Named("rate") = path.filter.rate, Named("df") = glue::to_r(statistics.df),
      Named("mse") = glue::to_r(path.fits.squares), Named("null") = call.b.squaredNorm(),
      Named("rounding") = statistics.rounding, Named("loo") = glue::to_r(statistics.leave_one_out),
      Named("decomposition") = R_NilValue);
  if (keep_decomposition) result["decomposition"] = to_stored(path.svd);
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List solve_spectral_cpp(const Rcpp::List& problem, SEXP decomposition, SEXP filter,
                              SEXP progress) {
  Call call(problem, progress);
  return call.solutions(glue::fits_from_stored(
      call.design, call.b, from_stored(decomposition, call.design), as_filter(filter)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List min_l2_norm_cpp(const Rcpp::List& problem, SEXP progress) {
  Call call(problem, progress);
  const SpectralFits fits = glue::ridge_fits(call.design, call.b, Vector::Zero(1));
  return Rcpp::List::create(
      Named("solutions") = call.solutions(fits),
      Named("interpolates") = call.problem.interpolates(fits.beta.col(0), fits.squares[0]));
}
