// The rounded design never clears a column that is out of bounds.
#ifndef INTERPOLASSO_TESTS_TEST_ROUNDED_DESIGN_H_
#define INTERPOLASSO_TESTS_TEST_ROUNDED_DESIGN_H_

#include "fixtures.h"

namespace interpolasso::lasso::tests {

TEST_CASE("a rounded design flags every column out of bounds, and few others") {
  for_each_kernel([] {
    for (const Index rows : {7, 50, 301}) {
      for (const Index count : {2, 17, 48}) {
        const Regression data(rows, 203, 4);
        const Block residuals = 1e-40 * gaussian(rows, count, 5);
        const Vector lambda = Vector::LinSpaced(count, 3e-40, 2e-40);
        const Block exact = data.a.transpose() * residuals;
        const Block ratio = exact * lambda.cwiseInverse().asDiagonal();
        // Half of the columns cross their upper bound by a hair, and the rest stay clear of both.
        Vector high = ratio.rowwise().maxCoeff();
        const Vector low = ratio.rowwise().minCoeff().array().min(0) - 0.05;
        for (Index j = 0; j < high.size(); ++j) {
          high[j] = j % 2 == 0 ? high[j] - 1e-12 : std::max(high[j], 0.0) + 0.05;
        }
        Block last_two(203, 2);
        const std::vector<char> flags =
            RoundedDesign(data.design, low, high, 1).suspects(residuals, lambda, last_two);
        Index wrong = 0;
        for (Index j = 0; j < high.size(); ++j) wrong += flags[j] == j % 2 ? 1 : 0;
        CHECK(wrong == 0);
        CHECK(largest(last_two - exact.rightCols(2)) <
              1e-3 * residuals.colwise().norm().maxCoeff());
      }
    }
  });
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_TEST_ROUNDED_DESIGN_H_
