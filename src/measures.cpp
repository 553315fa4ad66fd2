#include "measures.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "family.h"
#include "interpolasso/base/errors.h"
#include "interpolasso/validation/concordance.h"
#include "interpolasso/validation/glm_measures.h"
#include "interpolasso/validation/joint_deviance.h"

namespace interpolasso::glue {
namespace {

using namespace validation;

std::string text(SEXP list, const char* name) { return Rcpp::as<std::string>(field(list, name)); }
double number(SEXP list, const char* name) { return Rf_asReal(field(list, name)); }
bool flag(SEXP list, const char* name) { return Rf_asLogical(field(list, name)) == 1; }

Vector row_results(const Rcpp::NumericVector& values, Index rows) {
  if (values.size() != rows) throw InputError("`family` must give a number for each row.");
  return as_vector(values);
}

// Empty for the identity.
InverseLink as_inverse_link(SEXP measure, SEXP spec) {
  const std::string loss = text(spec, "loss");
  if (loss == "logistic") return logit_link();
  if (loss == "poisson") return log_link();
  if (loss == "multinomial") return softmax;
  if (loss == "callback") {
    return [own = Rcpp::Function(field(measure, "mean"))](const BlockView& eta, Block& mean) {
      mean = row_results(own(to_r(eta.col(0))), eta.rows());
    };
  }
  if (loss != "glm") return {};
  const std::map<std::string, InverseLink> links{
      {"logit", logit_link()},     {"probit", probit_link()},
      {"cauchit", cauchit_link()}, {"cloglog", cloglog_link()},
      {"log", log_link()},         {"identity", {}},
      {"sqrt", power_link(0.5)},   {"inverse", power_link(-1)},
      {"1/mu^2", power_link(-2)},  {"power", power_link(number(spec, "power"))}};
  return links.at(text(spec, "link"));
}

RowLoss as_deviance(SEXP measure, SEXP spec) {
  const std::string loss = text(spec, "loss");
  if (flag(measure, "by_class")) return class_deviance;
  if (loss == "logistic") return binomial_deviance();
  if (loss == "poisson") return poisson_deviance();
  if (loss == "huber") return huber_deviance(number(spec, "k"));
  if (loss == "callback") {
    return [own = Rcpp::Function(field(measure, "deviance"))](const Block& y, const BlockView& mean,
                                                              Vector& result) {
      result = row_results(own(to_r(y.col(0)), to_r(mean.col(0))), y.rows());
    };
  }
  if (loss != "glm") return squared_error;
  const std::map<std::string, RowLoss> variances{
      {"constant", squared_error},
      {"mu(1-mu)", binomial_deviance()},
      {"mu", poisson_deviance()},
      {"mu^2", gamma_deviance()},
      {"mu^3", inverse_gaussian_deviance()},
      {"mu+mu^2/theta", negative_binomial_deviance(number(spec, "theta"))}};
  return variances.at(text(spec, "variance"));
}

RowLoss as_loss_of_mean(SEXP measure, SEXP spec) {
  const std::string name = text(measure, "name");
  if (name == "mse") return squared_error;
  if (name == "mae") return absolute_error;
  if (name == "class") return misclassification;
  return as_deviance(measure, spec);
}

}  // namespace

Measure as_measure(SEXP measure, const Rcpp::List& spec, SEXP y, const WeightMap& weights) {
  const ResponseMap response(as_vector(y).data(), Rf_nrows(y), Rf_ncols(y));
  const std::string name = text(measure, "name"), loss = text(spec, "loss");
  if (name == "C") return concordance(response, weights);
  if (loss == "cox") {
    const auto deviance = flag(measure, "grouped") ? added_deviance : own_deviance;
    return deviance(as_family(spec, y), weights, response.rows());
  }
  const InverseLink link = as_inverse_link(measure, spec);
  if (name == "auc") {
    // Probabilities tie where they round to 1, but an unknown link may decrease.
    const Measure area = area_under_curve(response, weights);
    return loss == "logistic" || !link ? area : at_mean(link, area);
  }
  RowLoss row_loss = as_loss_of_mean(measure, spec);
  if (response.cols() == 1 && (name == "class" || flag(measure, "by_class"))) {
    row_loss = of_two_classes(row_loss);
  }
  const Measure mean = mean_of(row_loss, response, weights);
  return link ? at_mean(link, mean) : mean;
}

Rcpp::List to_r(const std::vector<Score>& scores) {
  double weight = 0;
  Vector mean(size_of(scores)), variance(size_of(scores));
  for (Index k = 0; k < size_of(scores); ++k) {
    weight = std::max(weight, scores[k].weight);
    mean[k] = scores[k].weight > 0 ? scores[k].mean : kMissing;
    variance[k] = scores[k].variance;
  }
  return Rcpp::List::create(Rcpp::Named("weight") = weight, Rcpp::Named("mean") = to_r(mean),
                            Rcpp::Named("variance") = to_r(variance));
}

}  // namespace interpolasso::glue

// The measure of each solution, whose n x K predictors follow each other in `eta`. It is NaN where
// one is missing, or the rows do not define it. The weights are NULL or at most 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector measure_cpp(SEXP measure, const Rcpp::List& spec, SEXP y, SEXP weights,
                                SEXP eta, int predictors) {
  using namespace interpolasso;
  const Index n = Rf_nrows(y), size = n * predictors;
  const validation::Scorer scorer =
      glue::as_measure(measure, spec, y, glue::as_vector(weights)).on_rows(index_range(n));
  const auto values = glue::as_vector(eta);
  Rcpp::NumericVector result(values.size() / size, validation::kMissing);
  Runtime runtime(1, glue::monitor(R_NilValue));
  for (Index l = 0; l < result.size(); ++l) {
    runtime.poll();
    const Eigen::Map<const Block> own(values.data() + l * size, n, predictors);
    if (own.hasNaN()) continue;
    const validation::Score score = scorer(own);
    if (score.weight > 0) result[l] = score.mean;
  }
  return result;
}
