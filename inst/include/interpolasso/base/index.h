#ifndef INTERPOLASSO_BASE_INDEX_H_
#define INTERPOLASSO_BASE_INDEX_H_

#include <cstddef>

namespace interpolasso {

// Signed, and wide enough for matrices of more than 2^31 entries.
using Index = std::ptrdiff_t;

template <typename Container>
Index size_of(const Container& container) {
  return static_cast<Index>(container.size());
}

constexpr Index ceil_divide(Index value, Index unit) { return (value + unit - 1) / unit; }
constexpr Index round_up(Index value, Index unit) { return ceil_divide(value, unit) * unit; }

}  // namespace interpolasso

#endif  // INTERPOLASSO_BASE_INDEX_H_
