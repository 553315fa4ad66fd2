// Both forms of the tableau, against the sweep operator's definition.
#ifndef INTERPOLASSO_TESTS_TEST_TABLEAU_H_
#define INTERPOLASSO_TESTS_TEST_TABLEAU_H_

#include "fixtures.h"

namespace interpolasso::lasso::tests {

inline Block swept_by_definition(Block gram, const Indices& active) {
  for (const Index k : active) {
    const Vector column = gram.col(k);
    gram -= column * column.transpose() / column[k];
    gram.col(k) = column / column[k];
    gram.row(k) = column.transpose() / column[k];
    gram(k, k) = -1 / column[k];
  }
  return gram;
}

inline void check_tableau(active_set::Basis& basis, const Block& a) {
  Block columns(a.rows(), basis.size());
  for (Index s = 0; s < basis.size(); ++s) columns.col(s) = a.col(basis.slots.column[s]);
  Block gram = columns.transpose() * columns;
  gram.diagonal() += basis.ridge_lambda * Vector::Map(basis.ridge.data(), basis.size());
  const Indices active = basis.slots.where(true);
  const Block expected = swept_by_definition(gram, active);
  Block found(basis.size(), basis.size());
  for (Index s = 0; s < basis.size(); ++s)
    found.col(s) = Vector::Map(basis.column(s), basis.size());
  CHECK(largest(found - expected) < 1e-9);
  for (const Index width : {1, 10}) {
    const Block e = gaussian(size_of(active), width, 7);
    Block product = Block::Zero(basis.size(), width);
    for (Index i = 0; i < size_of(active); ++i) product += expected.col(active[i]) * e.row(i);
    CHECK(largest(basis.tableau->apply(active, e) - product) < 1e-9);
  }
}

// Admits, pivots on and evicts columns at random.
inline void exercise(active_set::Basis& basis, const Block& a) {
  std::mt19937 generator(3);
  for (Index first = 0; first < a.cols(); first += 30) {
    basis.admit(index_span(first, 30));
    for (int pivots = 0; pivots < 70; ++pivots) {
      const auto slot = static_cast<Index>(generator() % basis.size());
      if (basis.is_active(slot)) {
        basis.leave(slot, 0);
      } else {
        basis.column(slot);
        basis.enter(slot, true);
      }
    }
    check_tableau(basis, a);
    Indices idle = basis.slots.where(false);
    idle.resize(idle.size() / 2);
    basis.evict(idle);
    check_tableau(basis, a);
  }
}

TEST_CASE("the tableau is the swept Gram matrix after any changes of its slots") {
  using active_set::Form;
  const Regression data(150, 120, 1);
  const Problem problem = data.problem(1);
  for_each_kernel([&] {
    for (const Form form : {Form::kSwept, Form::kOrthogonal}) {
      active_set::Basis basis(problem, form, 1);
      exercise(basis, data.a);
    }
  });
}

TEST_CASE("the tableau holds a ridge term, also on more columns than rows") {
  const Regression data(20, 120, 2);
  const Problem problem = data.problem(0.5);
  active_set::Basis basis(problem, active_set::Form::kSwept, 1, 0.3);
  exercise(basis, data.a);
  basis.set_ridge_lambda(0.02);
  check_tableau(basis, data.a);
}

TEST_CASE("a dependent column's pivot is under the floor") {
  Regression data(30, 6, 3);
  data.x.col(5) = data.x.col(0) - 2 * data.x.col(1);
  const Design design(data.matrix, {true, true}, {}, data.runtime);
  const Problem problem(design, design.response(data.y), 1e-8);
  for (const auto form : {active_set::Form::kSwept, active_set::Form::kOrthogonal}) {
    const auto basis = make_basis(problem, form, {1, nonzeros(Vector::Ones(6))}, {}, 0);
    CHECK(basis->slots.where(false) == Indices{5});
  }
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_TEST_TABLEAU_H_
