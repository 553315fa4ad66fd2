// One vector register of floats. A Line has kParts of them.

using Floats = float __attribute__((vector_size(sizeof(Lanes))));

inline constexpr Index kFloats = 2 * kLanes, kParts = kLineWidth / kFloats;

INTERPOLASSO_INLINE Floats load(const Line& from, Index part) {
  Floats floats;
  __builtin_memcpy(&floats, from.lane + part * kFloats, sizeof floats);
  return floats;
}

// Unlike a copy of bytes, this tells the compiler that no pointer or count has changed.
INTERPOLASSO_INLINE void store(Line& to, Index part, Floats floats) {
  *reinterpret_cast<Floats*>(to.lane + part * kFloats) = floats;
}

INTERPOLASSO_INLINE void load_all(const Line& from, Floats* parts) {
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kParts; ++v) parts[v] = load(from, v);
}

INTERPOLASSO_INLINE void store_all(Line& to, const Floats* parts) {
  INTERPOLASSO_UNROLL
  for (Index v = 0; v < kParts; ++v) store(to, v, parts[v]);
}

INTERPOLASSO_INLINE Floats larger(Floats a, Floats b) { return a > b ? a : b; }
INTERPOLASSO_INLINE Floats smaller(Floats a, Floats b) { return a < b ? a : b; }
INTERPOLASSO_INLINE Floats magnitude(Floats a) { return larger(a, -a); }

// Whether some lane is above 0, given that none is below.
INTERPOLASSO_INLINE bool any_positive(Floats sizes) {
  LaneMask pairs;
  __builtin_memcpy(&pairs, &sizes, sizeof pairs);
  std::uint64_t bits = 0;
  INTERPOLASSO_UNROLL
  for (Index i = 0; i < kLanes; ++i) bits |= pairs[i];
  // A zero may be negative.
  constexpr std::uint64_t kSigns = 0x8000000080000000ULL;
  return (bits & ~kSigns) != 0;
}
