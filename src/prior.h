// Reads a prior or a model made in R.
#ifndef INTERPOLASSO_SRC_PRIOR_H_
#define INTERPOLASSO_SRC_PRIOR_H_

#include <string>
#include <utility>
#include <vector>

#include "glue.h"
#include "interpolasso/theory/model.h"

namespace interpolasso::glue {

inline Prior as_prior(const Rcpp::List& prior) {
  const auto probability = as_vector(prior["prob"]);
  const auto mean = as_vector(prior["mean"]);
  const auto sd = as_vector(prior["sd"]);
  if (mean.size() != probability.size() || sd.size() != probability.size()) {
    throw InputError("`prior` has fields of different lengths.");
  }
  std::vector<Prior::Component> components;
  for (Index i = 0; i < mean.size(); ++i) components.push_back({probability[i], mean[i], sd[i]});
  return Prior(std::move(components));
}

inline Model as_model(const Rcpp::List& model) {
  return {as_prior(model["prior"]), model["r2"], model["sigma"], model["s_over_n"]};
}

inline Norm as_penalty(const std::string& name) { return name == "l1" ? Norm::kL1 : Norm::kL2; }

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_PRIOR_H_
