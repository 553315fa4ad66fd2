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
      for (int direction = 0; direction < 2; ++direction) {
        CHECK(largest(matrix.times(factor, runtime) - expected * factor) < 1e-10);
      }
    }
  });
}

TEST_CASE("an updated inverse follows terms that come and go") {
  Runtime runtime;
  const Block v = gaussian(50, 130, 1), identity = Block::Identity(50, 50);
  UpdatedInverse inverse(50, 2, "The inverse", runtime);
  Block matrix = 2 * identity;
  const auto add = [&](Index first, Index count, double weight) {
    inverse.add(v.middleCols(first, count), Vector::Constant(count, weight));
    matrix += weight * v.middleCols(first, count) * v.middleCols(first, count).transpose();
    CHECK(largest(inverse.times(matrix) - identity) < 1e-10);
  };
  add(0, 1, 3);
  add(1, 90, 0.5);
  add(5, 7, -0.5);
  add(91, 39, 2);
  add(0, 1, -3);
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_TEST_SYMMETRIC_H_
