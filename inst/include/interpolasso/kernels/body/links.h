// The mean mu of each link, in forms that keep their digits where it nears 0 or 1.

// A field that the variance function does not read may be left 0.
struct Mean {
  // mu, its logarithm, mu' and mu' / mu.
  Lanes mu, log_mu, slope, rise;
  // 1 - mu, its logarithm, and mu' / (1 - mu).
  Lanes rest, log_rest, fall;
  // mu'' / mu'.
  Lanes bend;
  // Infinite outside the domain, and 0 within it.
  Lanes barrier;
};

// The mean of a symmetric distribution function, from its tail beyond |eta| and the density there
// over that tail.
INTERPOLASSO_INLINE Mean symmetric_mean(Lanes eta, Lanes tail, Lanes log_tail, Lanes hazard,
                                        Lanes bend) {
  const Lanes bulk = 1 - tail, log_bulk = log_one_plus(-tail);
  const Lanes density = hazard * tail, bulk_hazard = density / bulk;
  const LaneMask is_high = eta > 0;
  return {is_high ? bulk : tail,
          is_high ? log_bulk : log_tail,
          density,
          is_high ? bulk_hazard : hazard,
          is_high ? tail : bulk,
          is_high ? log_tail : log_bulk,
          is_high ? hazard : bulk_hazard,
          bend,
          Lanes{}};
}

INTERPOLASSO_INLINE Mean logit_mean(Lanes eta) {
  const Lanes size = magnitude(eta), odds = exp_of(-size), tail = odds / (1 + odds);
  return symmetric_mean(eta, tail, -size - log_one_plus(odds), 1 - tail,
                        eta > 0 ? 2 * tail - 1 : 1 - 2 * tail);
}

// Mills' ratio is the normal tail beyond x over the density at x. Times x + 4, it is a smooth
// function of t = (x - 4) / (x + 4). This polynomial equals that at 24 Chebyshev nodes in [-1, 1].
inline constexpr double kMillsCentre = 4;
inline constexpr std::array<double, 24> kMillsPolynomial = {
    1.8932190633084853,      -1.523770910819983,      0.9704095548676185,
    -0.46754096299837045,    0.15139176231101523,     -0.01890045086073445,
    -0.008722295247696894,   0.004087855669592027,    0.00033424436090694754,
    -0.000579269227909388,   -4.781815834111735e-06,  8.809542096224811e-05,
    1.7911870822522725e-06,  -1.4842471487746988e-05, -1.5664275229520689e-06,
    2.567381170594176e-06,   6.634658051244073e-07,   -3.9896597010923747e-07,
    -1.9738931713497465e-07, 4.366327169416851e-08,   4.023625296905201e-08,
    -1.0471399141324068e-09, -4.225794749133924e-09,  -3.744020186309987e-10};

INTERPOLASSO_INLINE Mean probit_mean(Lanes eta) {
  constexpr double kPeak = 0.3989422804014327;  // 1 / sqrt(2 pi)
  const Lanes x = magnitude(eta), inverse = 1 / (x + kMillsCentre), exponent = -0.5 * x * x;
  const Lanes mills = polynomial(kMillsPolynomial, (x - kMillsCentre) * inverse) * inverse;
  return symmetric_mean(eta, kPeak * mills * exp_of(exponent),
                        exponent + log_of(split(kPeak * mills)), 1 / mills, -eta);
}

// 1, -1/3, 1/5, ...
inline constexpr std::array<double, 20> kArctanSeries = [] {
  std::array<double, 20> c = {};
  for (std::size_t i = 0; i < c.size(); ++i)
    c[i] = (i % 2 == 0 ? 1 : -1) / static_cast<double>(2 * i + 1);
  return c;
}();

// The tail is atan(1 / x) / pi. The series starts from the nearest multiple of pi / 4.
INTERPOLASSO_INLINE Mean cauchit_mean(Lanes eta) {
  constexpr double kPi = 3.141592653589793, kReach = 0.41421356237309503;  // tan(pi / 8)
  const Lanes x = magnitude(eta), inverse = 1 / (1 + x * x);
  const Lanes u = x < kReach ? -x : (x < 1 / kReach ? (1 - x) / (1 + x) : 1 / x);
  const Lanes start = x < kReach ? broadcast(0.5) : (x < 1 / kReach ? broadcast(0.25) : Lanes{});
  const Lanes angle = u * polynomial(kArctanSeries, unless_tiny(u * u));
  const Lanes tail = start + angle * (1 / kPi);
  return symmetric_mean(eta, tail, log_of(tail), inverse / (kPi * tail), -2 * eta * inverse);
}

// 1 - exp(x), given exp(x).
INTERPOLASSO_INLINE Lanes one_less_exp(Lanes x, Lanes exponential) {
  return magnitude(x) < kExpSeriesReach ? -x - exp_excess(unless_tiny(x)) : 1 - exponential;
}

// log(p), given 1 - p as well.
INTERPOLASSO_INLINE Lanes log_of_share(Lanes p, Lanes rest) {
  const Binary parts = split(p);
  return log_of(Binary{parts.k, parts.k == 0 ? -rest : parts.f});
}

// mu = 1 - exp(-exp(eta)).
INTERPOLASSO_INLINE Mean cloglog_mean(Lanes eta) {
  // Below this eta, mu is exp(eta) to rounding. Above this rate, mu is 1.
  constexpr double kLow = -40, kHighRate = 1e300;
  const Lanes rate = exp_of(eta), finite_rate = at_most(rate, kHighRate);
  const Lanes rest = exp_of(-rate), mu = one_less_exp(-rate, rest), slope = finite_rate * rest;
  return {mu,          eta < kLow ? eta : log_of_share(mu, rest),
          slope,       eta < kLow ? broadcast(1) : slope / mu,
          rest,        -rate,
          finite_rate, 1 - finite_rate,
          Lanes{}};
}

INTERPOLASSO_INLINE Lanes barrier_unless_positive(Lanes x) {
  return x > 0 ? Lanes{} : broadcast(kInfinite);
}

// For a link that does not keep mu under 1 by itself.
INTERPOLASSO_INLINE void set_rest(Mean& mean, Lanes rest) {
  mean.rest = rest;
  mean.log_rest = log_of_share(rest, mean.mu);
  mean.fall = mean.slope / rest;
  mean.barrier += barrier_unless_positive(rest);
}

INTERPOLASSO_INLINE Mean log_link_mean(Lanes eta, Variance variance) {
  Mean mean = {};
  mean.mu = mean.slope = exp_of(eta);
  mean.log_mu = eta;
  mean.rise = mean.bend = broadcast(1);
  if (variance == Variance::kBinomial) set_rest(mean, one_less_exp(eta, mean.mu));
  return mean;
}

// mu = eta^c. As in R, only the identity and the inverse take a negative eta.
INTERPOLASSO_INLINE Mean power_mean(Lanes eta, double c, Variance variance) {
  Mean mean = {};
  const Lanes inverse = 1 / eta;
  if (c == 1 || c == -1) {
    mean.mu = c == 1 ? eta : inverse;
    if (variance != Variance::kConstant) {
      mean.log_mu = log_of(mean.mu);
      mean.barrier = barrier_unless_positive(eta);
    }
  } else {
    mean.log_mu = c * log_of(eta);
    mean.mu = c == 2 ? eta * eta : exp_of(mean.log_mu);
    mean.barrier = barrier_unless_positive(eta);
  }
  mean.rise = c * inverse;
  mean.slope = c == 1 ? broadcast(1) : mean.rise * mean.mu;
  mean.bend = c == 1 ? Lanes{} : (c - 1) * inverse;
  if (variance == Variance::kBinomial) set_rest(mean, 1 - mean.mu);
  return mean;
}

INTERPOLASSO_INLINE Mean mean_at(const Glm& model, Lanes eta) {
  switch (model.link) {
    case Link::kLogit:
      return logit_mean(eta);
    case Link::kProbit:
      return probit_mean(eta);
    case Link::kCauchit:
      return cauchit_mean(eta);
    case Link::kCloglog:
      return cloglog_mean(eta);
    case Link::kLog:
      return log_link_mean(eta, model.variance);
    default:
      return power_mean(eta, 1 / model.power, model.variance);
  }
}
