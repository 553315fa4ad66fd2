// The losses of single rows, and the loop that sums them.

// The rows that share a register. The last stretch may be short, and is filled up with zeros.
struct Stretch {
  Index first, count;

  INTERPOLASSO_INLINE Lanes read(const double* column) const {
    Lanes lanes = {};
    __builtin_memcpy(&lanes, column + first, count * sizeof(double));
    return lanes;
  }
  INTERPOLASSO_INLINE void write(double* column, Lanes lanes) const {
    __builtin_memcpy(column + first, &lanes, count * sizeof(double));
  }
};

// Zero where the weight is, even if x is not finite.
INTERPOLASSO_INLINE Lanes weigh(Lanes weight, Lanes x) { return weight > 0 ? weight * x : Lanes{}; }

// The term weight (linear + log(1 + odds)).
struct LogTerm {
  Lanes weight, linear, odds;
};

struct PlainSum {
  Lanes sum = {};

  INTERPOLASSO_INLINE void add(Lanes term) { sum += term; }
  INTERPOLASSO_INLINE void add(const LogTerm& term) {
    sum += weigh(term.weight, term.linear + log_one_plus(term.odds));
  }
  INTERPOLASSO_INLINE Lanes value() const { return sum; }
};

// Where all weights are equal or 0, the logarithm of one product serves many terms.
struct EvenSum {
  double weight;
  // The product is kept less 1, so that small odds keep their digits.
  Lanes linear = {}, odds = {};

  INTERPOLASSO_INLINE void add(const LogTerm& term) {
    const Lanes next = term.weight > 0 ? term.odds : Lanes{};
    linear += term.weight > 0 ? term.linear : Lanes{};
    odds = odds * next + (odds + next);
  }
  INTERPOLASSO_INLINE Lanes value() const { return weight * (linear + log_one_plus(odds)); }
};

// A product of this many factors stays finite if each is under 2^32.
inline constexpr Index kTermsInBlock = 32;

// Sums step(stretch, arguments...) in blocks, which keeps the rounding error of a long sum small.
template <auto kStep, typename Sum, typename... Arguments>
INTERPOLASSO_INLINE double sum_rows(const Sum& empty, Index rows, Arguments... arguments) {
  const Index whole = rows - rows % kLanes;
  Lanes sum = {};
  for (Index begin = 0; begin < rows; begin += kTermsInBlock * kLanes) {
    const Index end = std::min(begin + kTermsInBlock * kLanes, rows);
    Sum part = empty;
    for (Index row = begin; row + kLanes <= end; row += kLanes)
      part.add(kStep({row, kLanes}, arguments...));
    if (whole < end) part.add(kStep({whole, rows - whole}, arguments...));
    sum += part.value();
  }
  return total(sum);
}

template <auto kStep, typename... Arguments>
INTERPOLASSO_INLINE double over_rows(Index rows, Arguments... arguments) {
  return sum_rows<kStep>(PlainSum{}, rows, arguments...);
}

// For a step that returns a LogTerm.
template <auto kStep, typename... Arguments>
INTERPOLASSO_INLINE double over_log_terms(const Responses& data, Arguments... arguments) {
  if (data.even_weight == 0) return over_rows<kStep>(data.rows, data, arguments...);
  return sum_rows<kStep>(EvenSum{data.even_weight}, data.rows, data, arguments...);
}

// y log(y / mu) - (y - mu), given log(mu / y). Its terms cancel as mu nears y, and a series does
// not. It is mu where y is 0.
INTERPOLASSO_INLINE Lanes divergence(Lanes y, Lanes mu, Lanes log_ratio) {
  const Lanes near = y * exp_excess(unless_tiny(log_ratio)), far = (mu - y) - y * log_ratio;
  return y > 0 ? (magnitude(log_ratio) < kExpSeriesReach ? near : far) : mu;
}

INTERPOLASSO_INLINE Lanes exp_step(Stretch at, const double* x, double shift, double* out) {
  at.write(out, exp_of(at.read(x) - shift));
  return Lanes{};
}

INTERPOLASSO_TARGET inline void exps(Index rows, const double* x, double shift, double* out) {
  over_rows<exp_step>(rows, x, shift, out);
}

INTERPOLASSO_INLINE Lanes log_step(Stretch at, const double* x, double* out) {
  at.write(out, log_of(at.read(x)));
  return Lanes{};
}

INTERPOLASSO_TARGET inline void logs(Index rows, const double* x, double* out) {
  over_rows<log_step>(rows, x, out);
}

INTERPOLASSO_INLINE Lanes huber_step(Stretch at, Responses data, double k, const double* eta,
                                     double* residual) {
  const Lanes weight = at.read(data.weight), r = at.read(data.y) - at.read(eta);
  const Lanes clipped = at_most(at_least(r, -k), k);
  at.write(residual, weigh(weight, clipped));
  return weigh(weight, clipped * (r - 0.5 * clipped));
}

INTERPOLASSO_TARGET inline double huber(const Responses& data, double k, const double* eta,
                                        double* residual) {
  return over_rows<huber_step>(data.rows, data, k, eta, residual);
}

// Works with the less likely outcome, whose probability keeps its digits in the tails.
template <bool kShares>
INTERPOLASSO_INLINE auto logistic_step(Stretch at, Responses data, const double* predictor,
                                       double* residual) {
  const Lanes weight = at.read(data.weight), y = at.read(data.y), eta = at.read(predictor);
  const Lanes size = magnitude(eta), odds = exp_of(-size), unlikely = odds / (1 + odds);
  const Lanes share = eta > 0 ? 1 - y : y;
  at.write(residual, weigh(weight, eta > 0 ? unlikely - share : share - unlikely));
  if constexpr (kShares) {
    const Lanes log_y = at.read(data.log_y), log_rest = at.read(data.log_rest);
    const Lanes log_share = eta > 0 ? log_rest : log_y, log_other = eta > 0 ? log_y : log_rest;
    const Lanes log_sum = log_one_plus(odds);
    return weigh(weight, divergence(share, unlikely, -size - log_sum - log_share) +
                             divergence(eta > 0 ? y : 1 - y, 1 - unlikely, -log_sum - log_other));
  } else {
    return LogTerm{weight, share * size, odds};
  }
}

INTERPOLASSO_TARGET inline double logistic(const Responses& data, const double* eta,
                                           double* residual) {
  return data.log_y != nullptr ? over_rows<logistic_step<true>>(data.rows, data, eta, residual)
                               : over_log_terms<logistic_step<false>>(data, eta, residual);
}

INTERPOLASSO_INLINE Lanes poisson_step(Stretch at, Responses data, const double* predictor,
                                       double* residual) {
  const Lanes weight = at.read(data.weight), y = at.read(data.y), eta = at.read(predictor);
  const Lanes mu = exp_of(eta);
  at.write(residual, weigh(weight, y - mu));
  return weigh(weight, divergence(y, mu, eta - at.read(data.log_y)));
}

INTERPOLASSO_TARGET inline double poisson(const Responses& data, const double* eta,
                                          double* residual) {
  return over_rows<poisson_step>(data.rows, data, eta, residual);
}

// Odds are taken against the likeliest class. Its own 1 is kept apart from the sum of the others,
// so that 1 - p keeps its digits.
template <bool kShares>
INTERPOLASSO_INLINE auto softmax_step(Stretch at, Responses data, Index classes, const double* eta,
                                      Index eta_stride, double* residual, Index residual_stride) {
  Lanes top = at.read(eta);
  for (Index k = 1; k < classes; ++k) {
    const Lanes next = at.read(eta + k * eta_stride);
    top = next > top ? next : top;
  }
  Lanes others = {}, ties = broadcast(-1);
  for (Index k = 0; k < classes; ++k) {
    const Lanes gap = at.read(eta + k * eta_stride) - top, odds = exp_of(gap);
    at.write(residual + k * residual_stride, odds);
    others = gap == 0 ? others : others + odds;
    ties = gap == 0 ? ties + 1 : ties;
  }
  others += ties;
  const Lanes weight = at.read(data.weight);
  const Lanes likeliest = 1 / (1 + others), log_sum = kShares ? log_one_plus(others) : Lanes{};
  Lanes loss = {};
  for (Index k = 0; k < classes; ++k) {
    double* column = residual + k * residual_stride;
    const Lanes gap = at.read(eta + k * eta_stride) - top, y = at.read(data.y + k * data.rows);
    const Lanes p = at.read(column) * likeliest;
    at.write(column, weigh(weight, gap == 0 ? (y - 1) + others * likeliest : y - p));
    if constexpr (kShares) {
      loss += divergence(y, p, gap - log_sum - at.read(data.log_y + k * data.rows));
    } else {
      loss -= y * gap;
    }
  }
  if constexpr (kShares) {
    return weigh(weight, loss);
  } else {
    return LogTerm{weight, loss, others};
  }
}

INTERPOLASSO_TARGET inline double softmax(const Responses& data, Index classes, const double* eta,
                                          Index eta_stride, double* residual,
                                          Index residual_stride) {
  if (data.log_y != nullptr) {
    return over_rows<softmax_step<true>>(data.rows, data, classes, eta, eta_stride, residual,
                                         residual_stride);
  }
  return over_log_terms<softmax_step<false>>(data, classes, eta, eta_stride, residual,
                                             residual_stride);
}

INTERPOLASSO_INLINE Lanes risk_step(Stretch at, const double* weights, const double* eta,
                                    double shift, double* risks) {
  const Lanes weight = at.read(weights), risk = weigh(weight, exp_of(at.read(eta) - shift));
  at.write(risks, risk);
  const Lanes held = at_most(at_least(risk, 1 / kRiskRange), kRiskRange);
  return held == risk ? Lanes{} : weight;
}

INTERPOLASSO_TARGET inline bool risks(Index rows, const double* weight, const double* eta,
                                      double shift, double* out) {
  return over_rows<risk_step>(rows, weight, eta, shift, out) == 0;
}

INTERPOLASSO_INLINE Lanes hazard_step(Stretch at, const double* weights, const double* surviving,
                                      const double* failing, double* hazard) {
  const Lanes weight = at.read(weights), others = at.read(surviving), own = at.read(failing);
  at.write(hazard, weight / (others + own));
  return weigh(weight, log_one_plus(others / own));
}

INTERPOLASSO_TARGET inline double hazards(Index events, const double* weight,
                                          const double* surviving, const double* failing,
                                          double* out) {
  return over_rows<hazard_step>(events, weight, surviving, failing, out);
}
