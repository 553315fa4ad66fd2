// The hot loops, as a table of functions for one instruction set. Matrices are column-major.
#ifndef INTERPOLASSO_KERNELS_TABLE_H_
#define INTERPOLASSO_KERNELS_TABLE_H_

#include <cstdint>

#include "interpolasso/base/index.h"
#include "interpolasso/kernels/blocks.h"
#include "interpolasso/kernels/coordinate.h"
#include "interpolasso/kernels/losses.h"

namespace interpolasso::kernels {

// Some columns of a matrix. Column i of the view is column index[i] of the matrix, less shift[i].
// Shifting each entry as it is loaded keeps its digits where the mean dwarfs the spread.
struct Columns {
  const double* data;
  Index stride;
  Index count;
  const Index* index = nullptr;
  const double* shift = nullptr;
  // Columns that lie apart have these in place of `data` and `stride`, and need an `index`.
  const double* const* starts = nullptr;
  Index first_row = 0;

  const double* operator[](Index i) const {
    const Index column = index ? index[i] : i;
    return (starts ? starts[column] : data + stride * column) + first_row;
  }
  double shift_of(Index i) const { return shift ? shift[i] : 0; }

  Columns slice(Index begin, Index end) const {
    return {
        index ? data : data + stride * begin, stride, end - begin, index ? index + begin : nullptr,
        shift ? shift + begin : nullptr,      starts, first_row};
  }
  Columns from_row(Index row) const {
    return {data, stride, count, index, shift, starts, first_row + row};
  }
};

// A matrix whose entry (i, j) is data[i * row_step + j * column_step], so possibly transposed.
struct Strided {
  const double* data;
  Index row_step;
  Index column_step;
  Index columns;
};

// The nonzeros of a sparse column.
struct Entries {
  const int* row;
  const double* value;
  Index count;
};

// A panel is a row-major matrix whose width is one of these.
inline constexpr Index kNarrowPanel = 8, kWidePanel = 16;

// A strip is a matrix of this many rows, whose columns follow each other with no gap.
inline constexpr Index kStripRows = 24;

// Vectors of 16-bit integers, two to a word. Word i of vector k is words[i * stride + k], and the
// stride is a multiple of kWordLanes.
struct RoundedVectors {
  static constexpr Index kWordLanes = 16;

  const std::int32_t* words;
  Index length, count, stride;
  // A product c with vector k stands for a number within radius[k] of c scale[k].
  const float *scale, *radius;
};

struct Sums {
  double linear = 0;
  double square = 0;
};

struct Table {
  const char* name;
  // C += alpha A'B, where A and B have `rows` rows. B is not shifted.
  void (*cross)(Index rows, const Columns& a, const Columns& b, double alpha, double* c,
                Index c_stride);
  // The same, and faster where A has many columns.
  void (*cross_wide)(Index rows, const Columns& a, const Columns& b, double alpha, double* c,
                     Index c_stride);
  // C += alpha AB, where A and C have `rows` rows.
  void (*combine)(Index rows, const Columns& a, const Strided& b, double alpha, double* c,
                  Index c_stride);
  // The sums of w (x - shift) and w (x - shift)^2. A null w means ones.
  Sums (*sums)(Index rows, const double* x, double shift, const double* w);
  // The sum of (x - shift) y.
  double (*dot)(Index rows, const double* x, double shift, const double* y);
  // y += alpha (x - shift).
  void (*axpy)(Index rows, double alpha, const double* x, double shift, double* y);
  // y = (alpha y - beta u) v, entry by entry.
  void (*rescale)(Index rows, double alpha, double beta, const double* u, const double* v,
                  double* y);
  // Lists the rows where x is outside scale [low, high], and returns how many there are.
  Index (*outside)(Index rows, const double* x, double scale, const double* low, const double* high,
                   Index* found);
  // out = A' panel for `count` sparse columns A. `out` is a panel of the same width.
  void (*gather)(Index count, const Entries* columns, Index width, const double* panel,
                 double* out);
  // panel += A factors, where `factors` is such a panel too.
  void (*scatter)(Index count, const Entries* columns, Index width, const double* factors,
                  double* panel);
  // The first `rows` rows of the square strip C += AB', where A and B are strips of `depth`
  // columns. Later rows may change too. The square strip `upcoming` is fetched meanwhile.
  void (*strip_outer)(Index rows, Index depth, const double* a, const double* b, double* c,
                      const double* upcoming);
  // The same for C += AB, where all three are square.
  void (*strip_product)(Index rows, const double* a, const double* b, double* c,
                        const double* upcoming);
  // y += Sx for the part of a symmetric S that one strip of its lower triangle holds. The strip has
  // `before` columns, and then the square on the diagonal.
  void (*strip_symmetric)(Index before, const double* strip, const double* x, double* y);
  // Rounds scale x to 16-bit integers, and returns the sum of the squared errors.
  double (*round_to_short)(Index rows, const double* x, double scale, std::int16_t* out);
  // Multiplies such columns, which follow each other, by the vectors. Flags each column j with a
  // product that may be outside [low[j], high[j]], and stores those with the first two vectors.
  void (*rounded_cross)(Index count, const std::int16_t* columns, const RoundedVectors& vectors,
                        const float* low, const float* high, char* flags, std::int32_t* first_two);
  CoordinateTable coordinate;
  BlockTable blocks;
  LossTable losses;
};

}  // namespace interpolasso::kernels

#endif  // INTERPOLASSO_KERNELS_TABLE_H_
