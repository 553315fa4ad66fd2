#include "glue.h"

#include "interpolasso/support/memory.h"
#include "interpolasso/theory/descent_loss.h"

// The loss after each of `values` steps or, if `inverse`, the steps to each of `values`. NULL
// eigenvalues mean 1 / (1:dim). `method` counts from 0: exact, integral, early, late.
// [[Rcpp::export(rng = false)]]
std::vector<double> descent_loss_cpp(std::vector<double> values, bool inverse, double dim,
                                     SEXP eigenvalues, double rate, int method, SEXP progress) {
  using namespace interpolasso;
  Runtime runtime(1, glue::monitor(progress));
  const auto apply = [&](const auto& loss) {
    for (Index i = 0; i < size_of(values); ++i) {
      runtime.report(static_cast<double>(i) / static_cast<double>(values.size()));
      values[i] = inverse ? loss.steps_to(values[i]) : loss(values[i]);
    }
    return values;
  };
  if (method > 0) return apply(HarmonicLoss(dim, rate, static_cast<LossRegime>(method - 1)));
  Vector curvatures = glue::as_vector(eigenvalues);
  if (eigenvalues == R_NilValue) {
    require_memory(2 * dim, "The exact loss");
    curvatures = Vector::LinSpaced(static_cast<Index>(dim), 1, dim).cwiseInverse();
  }
  return apply(DescentLoss(std::move(curvatures), rate, runtime));
}
