// The exponential and the logarithm of each lane.

using LaneBits = std::uint64_t __attribute__((vector_size(sizeof(Lanes))));

inline constexpr double kInfinite = __builtin_inf(), kNotANumber = __builtin_nan("");
inline constexpr int kFractionBits = 52, kExponentBias = 1023;
// log(2) in two parts. The first is so short that its product with any exponent is exact.
inline constexpr double kLog2High = 0x1.62e42fefp-1, kLog2Low = 0x1.473de6af278edp-34;
inline constexpr double kLog2 = kLog2High + kLog2Low;
// Adding this rounds a number to an integer, and leaves that in the sum's lowest bits.
inline constexpr double kRounder = 0x1.8p52;

INTERPOLASSO_INLINE LaneBits bits_of(Lanes x) { return reinterpret_cast<LaneBits>(x); }
INTERPOLASSO_INLINE Lanes from_bits(LaneBits bits) { return reinterpret_cast<Lanes>(bits); }

// A NaN in x stays.
INTERPOLASSO_INLINE Lanes at_least(Lanes x, double low) { return low > x ? broadcast(low) : x; }
INTERPOLASSO_INLINE Lanes at_most(Lanes x, double high) { return high < x ? broadcast(high) : x; }
INTERPOLASSO_INLINE Lanes magnitude(Lanes x) { return from_bits(bits_of(x) & (~0ULL >> 1)); }

// Zero for an x whose powers would be subnormal, and add nothing to a series that starts near 1.
INTERPOLASSO_INLINE Lanes unless_tiny(Lanes x) { return magnitude(x) < 0x1p-60 ? Lanes{} : x; }

// sum_i c[i] x^i. Summing neighbouring terms first shortens the chain of dependent operations.
template <std::size_t kTerms>
INTERPOLASSO_INLINE Lanes polynomial(const std::array<double, kTerms>& c, Lanes x) {
  static_assert(kTerms % 4 == 0);
  const Lanes square = x * x, fourth = square * square;
  Lanes sum = {};
  INTERPOLASSO_UNROLL
  for (std::size_t i = kTerms; i > 0; i -= 4) {
    const Lanes four = (c[i - 4] + c[i - 3] * x) + square * (c[i - 2] + c[i - 1] * x);
    sum = i == kTerms ? four : four + fourth * sum;
  }
  return sum;
}

// 1/2!, 1/3!, ...
inline constexpr std::array<double, 12> kExpSeries = [] {
  std::array<double, 12> c = {};
  double factorial = 1;
  for (std::size_t i = 0; i < c.size(); ++i) c[i] = 1 / (factorial *= static_cast<double>(i + 2));
  return c;
}();
// The series is exact to rounding up to this size.
inline constexpr double kExpSeriesReach = kLog2 / 2;

// exp(x) - 1 - x, within the series' reach.
INTERPOLASSO_INLINE Lanes exp_excess(Lanes x) { return x * x * polynomial(kExpSeries, x); }

// exp(x) = 2^k exp(r), where r = x - k log(2) is within the series' reach.
INTERPOLASSO_INLINE Lanes exp_of(Lanes x) {
  constexpr double kOverflowing = 710;
  const Lanes held = at_most(at_least(x, kLeastExponent), kOverflowing);
  const Lanes rounded = held * (1 / kLog2) + kRounder, k = rounded - kRounder;
  const Lanes r = (held - k * kLog2High) - k * kLog2Low;
  // 2^k itself may overflow where the result does not.
  const Lanes half_power = from_bits((bits_of(rounded) + (kExponentBias - 1)) << kFractionBits);
  const Lanes result = (2 + 2 * (r + exp_excess(r))) * half_power;
  return x < kLeastExponent ? Lanes{} : result;
}

// 2/5, 2/7, ...
inline constexpr std::array<double, 8> kLogSeries = [] {
  std::array<double, 8> c = {};
  for (std::size_t i = 0; i < c.size(); ++i) c[i] = 2 / static_cast<double>(2 * i + 5);
  return c;
}();

// The number 2^k (1 + f), where 1 + f is within a factor sqrt(2) of 1.
struct Binary {
  Lanes k, f;
};

// x must be positive, finite and normal.
INTERPOLASSO_INLINE Binary split(Lanes x) {
  constexpr double kRootHalf = 0.7071067811865476;
  const LaneBits one = bits_of(broadcast(1));
  const LaneBits biased = (bits_of(x) + (one - bits_of(broadcast(kRootHalf)))) >> kFractionBits;
  return {from_bits(biased + bits_of(broadcast(kRounder))) - (kRounder + kExponentBias),
          from_bits(bits_of(x) + one - (biased << kFractionBits)) - 1};
}

// log(1 + f) = 2 atanh(s) = 2s + 2s^3/3 + ... for s = f / (2 + f). As 2s = f - sf, the rounding of
// s touches only a small term.
INTERPOLASSO_INLINE Lanes log_of(const Binary& x) {
  const Lanes f = unless_tiny(x.f), s = f / (2 + f), z = s * s;
  const Lanes later_terms = z * (2.0 / 3 + z * polynomial(kLogSeries, z));
  return x.k * kLog2High + (x.f - (s * (f - later_terms) - x.k * kLog2Low));
}

INTERPOLASSO_INLINE Lanes log_of(Lanes x) {
  constexpr double kLeastNormal = 0x1p-1022;
  Binary parts = split(x * (x < kLeastNormal ? broadcast(0x1p52) : broadcast(1)));
  parts.k = x < kLeastNormal ? parts.k - kFractionBits : parts.k;
  const Lanes finite = x < kInfinite ? log_of(parts) : x;
  return x > 0 ? finite : (x == 0 ? broadcast(-kInfinite) : broadcast(kNotANumber));
}

// x must be finite and above -1.
INTERPOLASSO_INLINE Lanes log_one_plus(Lanes x) {
  const Binary parts = split(1 + x);
  return log_of(Binary{parts.k, parts.k == 0 ? x : parts.f});
}
