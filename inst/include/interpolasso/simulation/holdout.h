// One random split of a data set: fits to its first n rows and p columns, scored on the other rows.
#ifndef INTERPOLASSO_SIMULATION_HOLDOUT_H_
#define INTERPOLASSO_SIMULATION_HOLDOUT_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/simulation/experiment.h"
#include "interpolasso/simulation/random.h"

namespace interpolasso {

struct Sizes {
  // Both increase.
  Indices n, p;
  bool shuffle_columns = false;
};

// std::shuffle would give different orders with different standard libraries.
inline Indices random_order(Index count, Random& random) {
  Indices order = index_range(count);
  for (Index i = count - 1; i > 0; --i) {
    std::swap(order[i], order[static_cast<Index>(random.uniform() * static_cast<double>(i + 1))]);
  }
  return order;
}

// The scores for each n and p, with p varying fastest.
inline std::vector<Scores> run_holdout(const Matrix& x, const VectorView& y, const Sizes& sizes,
                                       const Comparison& comparison, Random& random,
                                       Runtime& runtime) {
  const Index height = x.rows();
  const Indices rows = random_order(height, random);
  const Indices columns =
      sizes.shuffle_columns ? random_order(x.cols(), random) : index_range(sizes.p.back());
  Block shuffled(height, sizes.p.back());
  Vector column(height), response(height);
  for (Index i = 0; i < height; ++i) response[i] = y[rows[i]];
  for (Index j = 0; j < shuffled.cols(); ++j) {
    runtime.poll();
    x.copy_column(columns[j], column.data());
    for (Index i = 0; i < height; ++i) shuffled(i, j) = column[rows[i]];
  }

  std::vector<Scores> scores;
  for (const Index n : sizes.n) {
    std::vector<LinearFits> latest;
    for (const Index p : sizes.p) {
      runtime.poll();
      const DenseMatrix train(shuffled.data(), n, p, height);
      const DenseMatrix test(shuffled.data() + n, height - n, p, height);
      const auto risk_of = [&](const LinearFits& fits) {
        return mean_square_errors(test, response.tail(height - n), fits, runtime);
      };
      scores.push_back(
          run_comparison(comparison, train, response.head(n), risk_of, latest, runtime));
    }
  }
  return scores;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SIMULATION_HOLDOUT_H_
