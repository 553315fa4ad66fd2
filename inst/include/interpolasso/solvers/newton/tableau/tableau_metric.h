// The Hessian and the ridge term at one lambda, swept on the slots that a typical lane moves. One
// matrix product then serves the steps of all lanes under the elastic net.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_TABLEAU_METRIC_H_
#define INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_TABLEAU_METRIC_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/solvers/newton/tableau/pivoted_step.h"

namespace interpolasso::lasso::newton {

class TableauMetric final : public Metric {
 public:
  // With `row_weights`, each row of the design has a shift of its own as a variable. Those come
  // before the slots in the vectors of a step.
  TableauMetric(const WorkingSet& set, Hessian hessian, double lambda, Vector row_weights = {})
      : set_(set),
        hessian_(std::move(hessian)),
        lambda_(lambda),
        row_weights_(std::move(row_weights)),
        tableau_(set.model.runtime()) {}

  void grow() override { append(nullptr); }

  void centre_on(const Step& typical) override {
    lanes_.clear();
    Vector end = *typical.to;
    Step own = typical;
    own.to = &end;
    own.lane = 0;
    PivotedStep posed;
    posed.pose(own);
    tableau_.sweep(0, posed.moves());
    append(&posed.moves());
    take({own});
    tableau_.sweep(0, lanes_[0].moves());
    lanes_.clear();
  }

  void take(const std::vector<Step>& steps) override {
    Block inputs(tableau_.size(), size_of(steps));
    for (Index k = 0; k < size_of(steps); ++k) {
      if (steps[k].lane >= size_of(lanes_)) lanes_.resize(steps[k].lane + 1);
      PivotedStep& step = lanes_[steps[k].lane];
      step.pose(steps[k]);
      step.set_inputs(tableau_, inputs.col(k).data());
    }
    Block outputs = tableau_.times(inputs);
    for (Index k = 0; k < size_of(steps); ++k) {
      PivotedStep& step = lanes_[steps[k].lane];
      if (k > 0 && steps[k].is_guess && steps[k - 1].is_guess) {
        step.follow(lanes_[steps[k - 1].lane]);
      }
      step.solve(tableau_, inputs.col(k).data(), outputs.col(k).data());
      set_.model.runtime().poll();
    }
  }

 private:
  // Sweeping each panel as it comes keeps the matrix small for as long as possible.
  void append(const std::vector<char>* moves) {
    const Index shifts = row_weights_.size();
    if (tableau_.size() < shifts) tableau_.start_with_diagonal(row_weights_, *moves);
    hessian_.for_each_panel(tableau_.size() - shifts, [&](Block& panel) {
      const Index first = tableau_.size() - shifts;
      for (Index slot = first; slot < panel.rows(); ++slot) {
        panel(slot, slot - first) +=
            lambda_ * set_.penalty().ridge[slot] + rounding::kDamping * hessian_.typical(slot);
      }
      if (shifts > 0) panel = with_shifts(panel, first);
      tableau_.append(panel);
      if (moves != nullptr) tableau_.sweep(shifts + first, *moves);
    });
  }

  Block with_shifts(const Block& panel, Index first) const {
    Block whole(row_weights_.size() + panel.rows(), panel.cols());
    whole.bottomRows(panel.rows()) = panel;
    Vector column(set_.model.rows());
    for (Index k = 0; k < panel.cols(); ++k) {
      copy_column(set_.model, set_.in_slot(first + k).column, column.data());
      whole.col(k).head(row_weights_.size()) =
          row_weights_.cwiseProduct(pick(column, set_.model.design.kept_rows()));
    }
    return whole;
  }

  const WorkingSet& set_;
  Hessian hessian_;
  double lambda_;
  Vector row_weights_;
  SharedTableau tableau_;
  std::vector<PivotedStep> lanes_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_TABLEAU_METRIC_H_
