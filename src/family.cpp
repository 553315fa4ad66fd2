#include "family.h"

#include <string>

#include "interpolasso/model/losses/huber.h"
#include "interpolasso/model/losses/logistic.h"
#include "interpolasso/model/losses/multinomial.h"
#include "interpolasso/model/losses/poisson.h"
#include "interpolasso/model/losses/squared.h"

namespace interpolasso::glue {
namespace {

// A vector is one column, and NULL is empty.
Eigen::Map<const Block> as_block(SEXP values) {
  const auto entries = as_vector(values);
  const Index cols = Rf_isMatrix(values) ? Rf_ncols(values) : 1;
  return {entries.data(), cols > 0 ? entries.size() / cols : 0, cols};
}

std::string text(SEXP spec, const char* name) { return Rcpp::as<std::string>(field(spec, name)); }
double number(SEXP spec, const char* name) { return Rcpp::as<double>(field(spec, name)); }

lasso::Family as_squared(SEXP spec, SEXP y) {
  if (Rf_asLogical(field(spec, "standardize")) != TRUE) return lasso::gaussian_family(as_block(y));
  return lasso::standardized_gaussian_family(as_block(y), as_block(field(spec, "offset")));
}

}  // namespace

lasso::Family as_family(const Rcpp::List& spec, SEXP y) {
  const std::string loss = text(spec, "loss");
  if (loss == "squared") return as_squared(spec, y);
  if (loss == "logistic") return lasso::binomial_family(as_vector(y));
  if (loss == "poisson") return lasso::poisson_family(as_vector(y));
  if (loss == "multinomial") return lasso::multinomial_family(as_block(y));
  if (loss == "huber") return lasso::huber_family(as_vector(y), number(spec, "k"));
  throw InputError("There is no loss named \"" + loss + "\".");
}

bool calls_back(const Rcpp::List& spec) { return text(spec, "loss") == "callback"; }

}  // namespace interpolasso::glue
