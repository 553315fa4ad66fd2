// The parts of Newton's steps in single precision, against plain Eigen in double.
#ifndef INTERPOLASSO_TESTS_LINES_H_
#define INTERPOLASSO_TESTS_LINES_H_

#include "fixtures.h"
#include "interpolasso/linalg/anderson.h"
#include "interpolasso/solvers/newton/inner/resolvent.h"

namespace interpolasso::lasso::tests {

// A column for each lane.
inline Lines lines_of(const Block& block) {
  Lines lines(round_up(block.rows(), kGroup));
  for (Index i = 0; i < block.rows(); ++i) values(lines[i]) = block.row(i).cast<float>();
  return lines;
}

inline Block block_of(const Line* lines, Index rows) {
  return Block::NullaryExpr(rows, kLineWidth, [&](Index i, Index l) { return lines[i].lane[l]; });
}

TEST_CASE("the resolvent solves its system on either side, as columns are added") {
  constexpr Index kRows = 70;
  constexpr double kRho = 0.3;
  for_each_kernel([&] {
    Regression data(kRows, 200, 1);
    Vector weights = gaussian(kRows, 1, 2).cwiseAbs();
    weights /= weights.sum();
    newton::Resolvent resolvent(data.design, weights, true);
    for (const Index cols : {5, 53, 110, 131, 200}) {
      const Index added = cols - resolvent.cols();
      resolvent.append(index_span(resolvent.cols(), added), Vector::Constant(added, 0.5));
      const Block z = 0.5 * std::sqrt(static_cast<double>(kRows)) * data.a.leftCols(cols);
      const Block a = weights.cwiseSqrt().asDiagonal() * (z.rowwise() - weights.transpose() * z);
      const Block inverse = (a.transpose() * a + kRho * Block::Identity(cols, cols)).inverse();
      CHECK(resolvent.factorise(kRho) ==
            doctest::Approx(static_cast<double>(cols) - kRho * inverse.trace()));
      const Block y = gaussian(cols, kLineWidth, 3), q = gaussian(kRows, kLineWidth, 4);
      const Block expected = inverse * (kRho * y - a.transpose() * q);
      Lines x = lines_of(y), fit = lines_of(q);
      resolvent.solve(x.data(), lines_of(q).data(), fit.data());
      CHECK(largest(block_of(x.data(), cols) - expected) < 1e-4);
      CHECK(largest(block_of(fit.data(), kRows) - a * expected) < 1e-4);
    }
  });
}

TEST_CASE("Anderson's method soon solves a slow linear map of few dimensions") {
  const Vector rate = (Vector(3) << 0.98, -0.9, 0.5).finished();
  Block solution = gaussian(rate.size(), kLineWidth, 1);
  solution.col(0).setZero();
  for_each_kernel([&] {
    Anderson anderson;
    anderson.reset(rate.size(), rate.size());
    for (int iteration = 0; iteration < 15; ++iteration) {
      const Block x = block_of(anderson.point(), rate.size());
      const Block mapped = solution + rate.asDiagonal() * (x - solution);
      std::copy_n(lines_of(mapped).begin(), rate.size(), anderson.point());
      std::copy_n(lines_of(mapped - x).begin(), rate.size(), anderson.residual());
      CHECK(anderson.measure()[1] == doctest::Approx((mapped - x).col(1).norm()));
      anderson.extrapolate();
    }
    CHECK(largest(block_of(anderson.point(), rate.size()) - solution) < 1e-4);
  });
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_LINES_H_
