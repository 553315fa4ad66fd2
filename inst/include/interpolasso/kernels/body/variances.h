// The loss of each variance function V, at the mean that a link gives. Its residual is
// (y - mu) mu' / V, and Fisher's curvature is mu'^2 / V.

struct GlmRow {
  Lanes loss, residual, fisher, observed;
};

// `growth` is the derivative of log(V) in eta.
INTERPOLASSO_INLINE GlmRow glm_row(const Mean& mean, Lanes loss, Lanes residual, Lanes fisher,
                                   Lanes growth) {
  return {loss, residual, fisher, fisher - residual * (mean.bend - growth)};
}

INTERPOLASSO_INLINE GlmRow binomial_row(Stretch at, const Responses& data, const Mean& mean) {
  const Lanes y = at.read(data.y), successes = y * mean.rise, failures = (1 - y) * mean.fall;
  Lanes loss = y > 0 ? -mean.log_mu : -mean.log_rest;
  if (data.log_y != nullptr) {
    loss = divergence(y, mean.mu, mean.log_mu - at.read(data.log_y)) +
           divergence(1 - y, mean.rest, mean.log_rest - at.read(data.log_rest));
  }
  return {loss, successes - failures, mean.rise * mean.fall,
          successes * (mean.rise - mean.bend) + failures * (mean.fall + mean.bend)};
}

// The loss is that of splitting y + theta between y and theta in the proportions mu : theta. In
// that form neither a huge count nor a huge theta cancels.
INTERPOLASSO_INLINE GlmRow negative_binomial_row(Lanes y, Lanes log_y, double theta,
                                                 const Mean& mean) {
  const Lanes inverse = 1 / (mean.mu + theta), ratio = (y + theta) * inverse;
  const Lanes log_ratio = log_of_share(ratio, (mean.mu - y) * inverse);
  const Lanes loss = divergence(y, ratio * mean.mu, log_ratio + mean.log_mu - log_y) +
                     divergence(broadcast(theta), ratio * theta, log_ratio);
  const Lanes pull = mean.rise * theta * inverse;
  return glm_row(mean, loss, (y - mean.mu) * pull, mean.slope * pull,
                 mean.rise + mean.slope * inverse);
}

INTERPOLASSO_INLINE GlmRow row_at(Stretch at, const Responses& data, const Glm& model,
                                  const Mean& mean) {
  const Lanes y = at.read(data.y), gap = y - mean.mu;
  switch (model.variance) {
    case Variance::kConstant:
      return glm_row(mean, 0.5 * gap * gap, gap * mean.slope, mean.slope * mean.slope, Lanes{});
    case Variance::kBinomial:
      return binomial_row(at, data, mean);
    case Variance::kMean:
      return glm_row(mean, divergence(y, mean.mu, mean.log_mu - at.read(data.log_y)),
                     gap * mean.rise, mean.slope * mean.rise, mean.rise);
    case Variance::kSquare: {
      const Lanes ratio = y / mean.mu;
      return glm_row(mean, divergence(broadcast(1), ratio, at.read(data.log_y) - mean.log_mu),
                     (ratio - 1) * mean.rise, mean.rise * mean.rise, 2 * mean.rise);
    }
    case Variance::kCube: {
      const Lanes inverse = 1 / mean.mu, excess = gap * inverse, pull = mean.rise * inverse;
      return glm_row(mean, 0.5 * excess * excess / y, excess * pull, mean.rise * pull,
                     3 * mean.rise);
    }
    default:
      return negative_binomial_row(y, at.read(data.log_y), model.theta, mean);
  }
}

INTERPOLASSO_INLINE Lanes glm_step(Stretch at, Responses data, Glm model, const double* eta,
                                   double* residual) {
  const Mean mean = mean_at(model, at.read(eta));
  const GlmRow row = row_at(at, data, model, mean);
  const Lanes weight = at.read(data.weight);
  at.write(residual, weigh(weight, row.residual));
  // A residual that overflows makes the product NaN.
  return weigh(weight, row.loss + mean.barrier + 0 * row.residual);
}

template <Link kLink, Variance kVariance>
INTERPOLASSO_INLINE Lanes known_glm_step(Stretch at, Responses data, Glm model, const double* eta,
                                         double* residual) {
  return glm_step(at, data, {kLink, kVariance, model.power, model.theta}, eta, residual);
}

// The commonest models get loops of their own, which compute only the fields that they read.
INTERPOLASSO_TARGET inline double glm(const Responses& data, const Glm& model, const double* eta,
                                      double* residual) {
  const auto is = [&model](Link link, Variance variance) {
    return model.link == link && model.variance == variance;
  };
  if (is(Link::kProbit, Variance::kBinomial)) {
    return over_rows<known_glm_step<Link::kProbit, Variance::kBinomial>>(data.rows, data, model,
                                                                         eta, residual);
  }
  if (is(Link::kCloglog, Variance::kBinomial)) {
    return over_rows<known_glm_step<Link::kCloglog, Variance::kBinomial>>(data.rows, data, model,
                                                                          eta, residual);
  }
  if (is(Link::kLog, Variance::kSquare)) {
    return over_rows<known_glm_step<Link::kLog, Variance::kSquare>>(data.rows, data, model, eta,
                                                                    residual);
  }
  if (is(Link::kLog, Variance::kNegativeBinomial)) {
    return over_rows<known_glm_step<Link::kLog, Variance::kNegativeBinomial>>(data.rows, data,
                                                                              model, eta, residual);
  }
  return over_rows<glm_step>(data.rows, data, model, eta, residual);
}

// This runs seldom, so one copy of the code serves the last stretch too.
INTERPOLASSO_TARGET inline void glm_curvatures(const Responses& data, const Glm& model,
                                               const double* eta, double* fisher,
                                               double* observed) {
  for (Index first = 0; first < data.rows; first += kLanes) {
    const Stretch at = {first, std::min(kLanes, data.rows - first)};
    const GlmRow row = row_at(at, data, model, mean_at(model, at.read(eta)));
    at.write(fisher, weigh(at.read(data.weight), row.fisher));
    at.write(observed, weigh(at.read(data.weight), row.observed));
  }
}
