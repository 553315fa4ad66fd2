// Sums over one vector. Several accumulators hide the latency of each addition.

inline constexpr Index kChains = 4;

template <bool kWeighted>
INTERPOLASSO_INLINE Sums sums_of(Index rows, const double* x, double shift, const double* w) {
  Lanes linear[kChains] = {}, square[kChains] = {};
  Index row = 0;
  for (; row + kChains * kLanes <= rows; row += kChains * kLanes) {
    INTERPOLASSO_UNROLL
    for (Index chain = 0; chain < kChains; ++chain) {
      const Lanes value = load(x + row + chain * kLanes) - shift;
      const Lanes weighted = kWeighted ? value * load(w + row + chain * kLanes) : value;
      linear[chain] += weighted;
      square[chain] += weighted * value;
    }
  }
  for (; row + kLanes <= rows; row += kLanes) {
    const Lanes value = load(x + row) - shift;
    const Lanes weighted = kWeighted ? value * load(w + row) : value;
    linear[0] += weighted;
    square[0] += weighted * value;
  }
  Sums result{total((linear[0] + linear[1]) + (linear[2] + linear[3])),
              total((square[0] + square[1]) + (square[2] + square[3]))};
  for (; row < rows; ++row) {
    const double value = x[row] - shift;
    const double weighted = kWeighted ? value * w[row] : value;
    result.linear += weighted;
    result.square += weighted * value;
  }
  return result;
}

INTERPOLASSO_TARGET inline Sums sums(Index rows, const double* x, double shift, const double* w) {
  return w != nullptr ? sums_of<true>(rows, x, shift, w) : sums_of<false>(rows, x, shift, w);
}

INTERPOLASSO_TARGET inline double dot(Index rows, const double* x, double shift, const double* y) {
  Lanes sum[kChains] = {};
  Index row = 0;
  for (; row + kChains * kLanes <= rows; row += kChains * kLanes) {
    INTERPOLASSO_UNROLL
    for (Index chain = 0; chain < kChains; ++chain) {
      sum[chain] += (load(x + row + chain * kLanes) - shift) * load(y + row + chain * kLanes);
    }
  }
  for (; row + kLanes <= rows; row += kLanes) sum[0] += (load(x + row) - shift) * load(y + row);
  double result = total((sum[0] + sum[1]) + (sum[2] + sum[3]));
  for (; row < rows; ++row) result += (x[row] - shift) * y[row];
  return result;
}

INTERPOLASSO_TARGET inline void axpy(Index rows, double alpha, const double* x, double shift,
                                     double* y) {
  Index row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    store(y + row, load(y + row) + alpha * (load(x + row) - shift));
  }
  for (; row < rows; ++row) y[row] += alpha * (x[row] - shift);
}

INTERPOLASSO_TARGET inline void rescale(Index rows, double alpha, double beta, const double* u,
                                        const double* v, double* y) {
  Index row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    store(y + row, (alpha * load(y + row) - beta * load(u + row)) * load(v + row));
  }
  for (; row < rows; ++row) y[row] = (alpha * y[row] - beta * u[row]) * v[row];
}

INTERPOLASSO_TARGET inline Index outside(Index rows, const double* x, double scale,
                                         const double* low, const double* high, Index* found) {
  static constexpr double kBits[] = {1, 2, 4, 8, 16, 32, 64, 128};
  Index count = 0, row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    const Lanes value = load(x + row);
    const Lanes bits = load(kBits);
    const Lanes below = value < scale * load(low + row) ? bits : Lanes{};
    auto flags = static_cast<unsigned>(total(value > scale * load(high + row) ? bits : below));
    for (; flags != 0; flags &= flags - 1) found[count++] = row + __builtin_ctz(flags);
  }
  for (; row < rows; ++row) {
    if (x[row] < scale * low[row] || x[row] > scale * high[row]) found[count++] = row;
  }
  return count;
}
