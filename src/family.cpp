#include "family.h"

#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "interpolasso/model/losses/cox.h"
#include "interpolasso/model/losses/glm.h"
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

template <typename Value>
Value chosen(SEXP spec, const char* name, const std::map<std::string, Value>& choices) {
  const auto found = choices.find(text(spec, name));
  if (found == choices.end())
    throw InputError("The family's `" + std::string(name) + "` is unknown.");
  return found->second;
}

lasso::Family as_cox(SEXP spec, SEXP y) {
  using lasso::Ties;
  const auto columns = as_block(y);
  if (columns.cols() != 4) throw InputError("A start, stop, status and stratum were expected.");
  return lasso::cox_family(
      {columns.col(1), columns.col(2), columns.col(0), columns.col(3)},
      chosen<Ties>(spec, "ties", {{"efron", Ties::kEfron}, {"breslow", Ties::kBreslow}}));
}

lasso::Family as_glm(SEXP spec, SEXP y) {
  using lasso::Link;
  using lasso::Variance;
  const auto variance = chosen<Variance>(spec, "variance",
                                         {{"constant", Variance::kConstant},
                                          {"mu(1-mu)", Variance::kBinomial},
                                          {"mu", Variance::kMean},
                                          {"mu^2", Variance::kSquare},
                                          {"mu^3", Variance::kCube},
                                          {"mu+mu^2/theta", Variance::kNegativeBinomial}});
  const double given = text(spec, "link") == "power" ? number(spec, "power") : 1;
  const auto [link, power] = chosen<std::pair<Link, double>>(spec, "link",
                                                             {{"logit", {Link::kLogit, 1}},
                                                              {"probit", {Link::kProbit, 1}},
                                                              {"cauchit", {Link::kCauchit, 1}},
                                                              {"cloglog", {Link::kCloglog, 1}},
                                                              {"log", {Link::kLog, 1}},
                                                              {"identity", {Link::kPower, 1}},
                                                              {"sqrt", {Link::kPower, 0.5}},
                                                              {"inverse", {Link::kPower, -1}},
                                                              {"1/mu^2", {Link::kPower, -2}},
                                                              {"power", {Link::kPower, given}}});
  const double theta = variance == Variance::kNegativeBinomial ? number(spec, "theta") : 1;
  return lasso::glm_family(as_vector(y), {link, variance, power, theta});
}

// A loss that R functions compute.
class CallbackLoss : public lasso::Loss {
 public:
  CallbackLoss(SEXP spec, const Vector& weights)
      : evaluate_(field(spec, "evaluate")),
        start_(field(spec, "start")),
        weights_(weights),
        r_weights_(to_r(weights)) {}

  Index rows() const override { return weights_.size(); }

  double evaluate(const BlockView& eta, BlockSpan residual) const override {
    const Rcpp::RObject result = call(eta, false);
    if (result.isNULL()) return kInfinity;
    if (TYPEOF(result) != VECSXP) throw InputError("The family must return a list or NULL.");
    residual = for_each_row(field(result, "residual"));
    const double value = number(result, "value");
    return std::isfinite(value) && residual.allFinite() ? value : kInfinity;
  }

  std::unique_ptr<lasso::Curvature> curvature(const BlockView& eta) const override {
    const Vector entries = for_each_row(call(eta, true));
    if (!entries.allFinite() || entries.minCoeff() < 0) {
      throw InputError("The family's working weights must be finite and not negative.");
    }
    return std::make_unique<lasso::DiagonalCurvature>(entries);
  }

  // A family object has no second derivatives. A step toward 0 stays in the usual domains.
  std::unique_ptr<lasso::Curvature> true_curvature(const BlockView& eta) const override {
    const Vector step = rounding::kDifferenceStep * eta.col(0), nearer = eta.col(0) - step;
    Vector here(rows()), there(rows());
    if (!std::isfinite(evaluate(eta, here) + evaluate(nearer, there))) return curvature(eta);
    const Vector slope = (there - here).cwiseQuotient(step),
                 fisher = curvature(eta)->diagonal(0, 0);
    return std::make_unique<lasso::DiagonalCurvature>(
        slope.array().isFinite().select(slope.cwiseMax(0), fisher));
  }

  Vector first_intercepts(const BlockView& offset) const override {
    const auto centre = Rcpp::as<double>(start_(r_weights_));
    return Vector::Constant(1, lasso::feasible_intercept(*this, weights_, centre, offset));
  }

  bool has_edge() const override { return true; }

 private:
  // Rows of weight 0 get the eta of one that counts, so that they cannot leave the domain.
  Rcpp::RObject call(const BlockView& eta, bool curvature) const {
    Index heaviest = 0;
    weights_.maxCoeff(&heaviest);
    const Vector safe = (weights_.array() > 0).select(eta.col(0), eta(heaviest, 0));
    return evaluate_(to_r(safe), r_weights_, curvature);
  }

  Vector for_each_row(SEXP values) const {
    if (!Rf_isNumeric(values) || Rf_xlength(values) != rows()) {
      throw InputError("The family's functions must return a number for each row.");
    }
    const Rcpp::NumericVector doubles(values);
    return (weights_.array() > 0).select(as_vector(doubles), 0);
  }

  Rcpp::Function evaluate_, start_;
  Vector weights_;
  Rcpp::NumericVector r_weights_;
};

}  // namespace

lasso::Family as_family(const Rcpp::List& spec, SEXP y) {
  const std::string loss = text(spec, "loss");
  if (loss == "squared") return as_squared(spec, y);
  if (loss == "logistic") return lasso::binomial_family(as_vector(y));
  if (loss == "poisson") return lasso::poisson_family(as_vector(y));
  if (loss == "multinomial") return lasso::multinomial_family(as_block(y));
  if (loss == "huber") return lasso::huber_family(as_vector(y), number(spec, "k"));
  if (loss == "cox") return as_cox(spec, y);
  if (loss == "glm") return as_glm(spec, y);
  if (loss == "callback") {
    return [spec](const Vector& weights) { return std::make_unique<CallbackLoss>(spec, weights); };
  }
  throw InputError("There is no loss named \"" + loss + "\".");
}

bool calls_back(const Rcpp::List& spec) { return text(spec, "loss") == "callback"; }

}  // namespace interpolasso::glue
