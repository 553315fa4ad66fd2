// One vector register of doubles.

using Lanes = double __attribute__((vector_size(kLanes * sizeof(double))));
using LaneMask = decltype(Lanes{} < Lanes{});

INTERPOLASSO_INLINE Lanes load(const double* from) {
  Lanes lanes;
  __builtin_memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

INTERPOLASSO_INLINE void store(double* to, Lanes lanes) {
  __builtin_memcpy(to, &lanes, sizeof lanes);
}

// Subtracting +0 changes no value, so this compiles to a plain broadcast.
INTERPOLASSO_INLINE Lanes broadcast(double value) { return value - Lanes{}; }

INTERPOLASSO_INLINE Lanes lane_numbers() {
  static constexpr double kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
  return load(kNumbers);
}

// Zero in all but the last `count` lanes. A loop ends on a register that overlaps the one before.
INTERPOLASSO_INLINE Lanes keep_last(Lanes lanes, Index count) {
  return lane_numbers() >= static_cast<double>(kLanes - count) ? lanes : Lanes{};
}

template <std::size_t kOffset, std::size_t... kLane>
INTERPOLASSO_INLINE Lanes alternate(Lanes a, Lanes b, std::index_sequence<kLane...>) {
#if defined(__clang__)
  return __builtin_shufflevector(a, b, (2 * kLane + kOffset)...);
#else
  return __builtin_shuffle(a, b, LaneMask{(2 * kLane + kOffset)...});
#endif
}

// The sums of neighbouring lanes: those of a, then those of b.
INTERPOLASSO_INLINE Lanes add_pairs(Lanes a, Lanes b) {
  constexpr std::make_index_sequence<kLanes> kAll;
  return alternate<0>(a, b, kAll) + alternate<1>(a, b, kAll);
}

INTERPOLASSO_INLINE double total(Lanes lanes) {
  INTERPOLASSO_UNROLL
  for (Index width = kLanes; width > 1; width /= 2) lanes = add_pairs(lanes, lanes);
  return lanes[0];
}
