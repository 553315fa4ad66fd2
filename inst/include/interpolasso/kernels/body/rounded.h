// Products of 16-bit integers, which take a quarter of the time and memory of doubles.

inline constexpr Index kWords = 2 * kLanes;
using Words = std::int32_t __attribute__((vector_size(sizeof(Lanes))));
using WordValues = float __attribute__((vector_size(sizeof(Lanes))));

// In each word, the product of the low halves plus that of the high halves.
template <typename Vector>
INTERPOLASSO_INLINE Vector multiply_halves(Vector a, Vector b) {
#ifdef __x86_64__
  if constexpr (sizeof(Vector) == sizeof(__m512i)) {
    return Vector(_mm512_madd_epi16(__m512i(a), __m512i(b)));
  } else if constexpr (sizeof(Vector) == sizeof(__m256i)) {
    return Vector(_mm256_madd_epi16(__m256i(a), __m256i(b)));
  } else {
    return Vector(_mm_madd_epi16(__m128i(a), __m128i(b)));
  }
#else
  constexpr int kHalf = 16;
  return (a << kHalf >> kHalf) * (b << kHalf >> kHalf) + (a >> kHalf) * (b >> kHalf);
#endif
}

INTERPOLASSO_TARGET inline double round_to_short(Index rows, const double* x, double scale,
                                                 std::int16_t* out) {
  using Integers = std::int32_t __attribute__((vector_size(kLanes * sizeof(std::int32_t))));
  using Shorts = std::int16_t __attribute__((vector_size(kLanes * sizeof(std::int16_t))));
  // A double of this size has no fraction.
  constexpr double kWhole = 0x1.8p52;
  Lanes squares{};
  Index row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    const Lanes value = scale * load(x + row), whole = (value + kWhole) - kWhole;
    squares += (value - whole) * (value - whole);
    const auto shorts = __builtin_convertvector(__builtin_convertvector(whole, Integers), Shorts);
    __builtin_memcpy(out + row, &shorts, sizeof shorts);
  }
  double sum = total(squares);
  for (; row < rows; ++row) {
    const double value = scale * x[row];
    out[row] = static_cast<std::int16_t>((value + kWhole) - kWhole);
    sum += (value - out[row]) * (value - out[row]);
  }
  return sum;
}

template <typename Vector, typename Entry>
INTERPOLASSO_INLINE Vector load_as(const Entry* from) {
  Vector vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

INTERPOLASSO_INLINE bool has_flag(Words flags) {
  std::uint64_t parts[kLanes], any = 0;
  __builtin_memcpy(parts, &flags, sizeof flags);
  INTERPOLASSO_UNROLL
  for (const std::uint64_t part : parts) any |= part;
  return any != 0;
}

INTERPOLASSO_TARGET inline void rounded_cross(Index count, const std::int16_t* columns,
                                              const RoundedVectors& vectors, const float* low,
                                              const float* high, char* flags,
                                              std::int32_t* first_two) {
  constexpr Index kColumns = 8;
  const Index length = vectors.length;
  for (Index first = 0; first < count; first += kColumns) {
    const std::int16_t* column[kColumns];
    INTERPOLASSO_UNROLL
    for (Index j = 0; j < kColumns; ++j)
      column[j] = columns + std::min(first + j, count - 1) * 2 * length;
    const std::int16_t* upcoming =
        columns + std::max<Index>(0, std::min(first + kColumns, count - kColumns)) * 2 * length;
    for (Index k = 0; k < vectors.count; k += kWords) {
      Words sum[kColumns] = {};
      const std::int32_t* words = vectors.words + k;
      for (Index i = 0; i < length; ++i, words += vectors.stride) {
        __builtin_prefetch(upcoming + 2 * i * kColumns, 0, 2);
        const auto right = load_as<Words>(words);
        INTERPOLASSO_UNROLL
        for (Index j = 0; j < kColumns; ++j) {
          sum[j] += multiply_halves(Words{} + load_as<std::int32_t>(column[j] + 2 * i), right);
        }
      }
      const auto scale = load_as<WordValues>(vectors.scale + k);
      const auto radius = load_as<WordValues>(vectors.radius + k);
      INTERPOLASSO_UNROLL
      for (Index j = 0; j < kColumns; ++j) {
        const Index at = std::min(first + j, count - 1);
        const WordValues value = __builtin_convertvector(sum[j], WordValues) * scale;
        if (has_flag((value + radius > high[at]) | (value - radius < low[at]))) flags[at] = 1;
        if (k > 0) continue;
        first_two[2 * at] = sum[j][0];
        first_two[2 * at + 1] = sum[j][1];
      }
    }
  }
}
