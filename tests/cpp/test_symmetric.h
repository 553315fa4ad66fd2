// The symmetric matrix, against a full one.
#ifndef INTERPOLASSO_TESTS_TEST_SYMMETRIC_H_
#define INTERPOLASSO_TESTS_TEST_SYMMETRIC_H_

#include "fixtures.h"

namespace interpolasso::lasso::tests {

inline Block full(const SymmetricMatrix& matrix) {
  Block entries(matrix.size(), matrix.size());
  for (Index j = 0; j < matrix.size(); ++j) matrix.copy_column(j, entries.col(j).data());
  return entries;
}

TEST_CASE("a symmetric matrix grows, updates and multiplies as a full one does") {
  for_each_kernel([] {
    for (const Index size : {1, 23, 24, 25, 77, 300}) {
      CAPTURE(size);
      Runtime runtime(2);
      Block expected = gaussian(size, size, 1);
      expected += expected.transpose().eval();
      SymmetricMatrix matrix;
      for (const Index end : {size / 3, size}) {
        const Index added = end - matrix.size();
        matrix.resize(end, "The matrix");
        matrix.set_last_rows(expected.block(0, end - added, end, added));
      }
      CHECK(largest(full(matrix) - expected) == 0);

      const Block v = gaussian(size, 37, 2);
      const Vector weight = gaussian(37, 1, 3), factor = gaussian(size, 1, 4);
      matrix.add_outer(transposed(v), weight, runtime, {size / 2});
      matrix.scale(factor);
      expected.row(size / 2).setZero();
      expected.col(size / 2).setZero();
      expected += v * weight.asDiagonal() * v.transpose();
      expected = factor.asDiagonal() * expected * factor.asDiagonal();
      CHECK(largest(full(matrix) - expected) < 1e-12);

      for (const Index width : {1, 9, 24, 50}) {
        const Block x = gaussian(size, width, 5);
        Block product = x;
        matrix.add_product(index_range(size), x, -2, product, runtime);
        CHECK(largest(product - (x - 2 * expected * x)) < 1e-10);
      }
      Vector x = Vector::Zero(matrix.padded_size()), product = x;
      x.head(size) = factor;
      for (int direction = 0; direction < 2; ++direction) {
        matrix.multiply(x.data(), product.data());
        CHECK(largest(product.head(size) - expected * factor) < 1e-10);
      }
    }
  });
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_TEST_SYMMETRIC_H_
