// The Hessian and the ridge term at one lambda, swept on the slots that a typical lane moves. One
// matrix product then serves the steps of all lanes under the elastic net.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_METRIC_H_
#define INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_METRIC_H_

#include <utility>
#include <vector>

#include "interpolasso/solvers/newton/pivoted_step.h"

namespace interpolasso::lasso::newton {

class TableauMetric final : public Metric {
 public:
  TableauMetric(const WorkingSet& set, Hessian hessian, double lambda)
      : set_(set), hessian_(std::move(hessian)), lambda_(lambda), tableau_(set.model.runtime()) {}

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
    Block inputs(set_.size(), size_of(steps));
    for (Index k = 0; k < size_of(steps); ++k) {
      if (steps[k].lane >= size_of(lanes_)) lanes_.resize(steps[k].lane + 1);
      PivotedStep& step = lanes_[steps[k].lane];
      step.pose(steps[k]);
      step.set_inputs(tableau_, inputs.col(k).data());
    }
    Block outputs = tableau_.times(inputs);
    for (Index k = 0; k < size_of(steps); ++k) {
      PivotedStep& step = lanes_[steps[k].lane];
      if (k > 0 && steps[k].is_guess && steps[k - 1].is_guess)
        step.follow(lanes_[steps[k - 1].lane]);
      step.solve(tableau_, inputs.col(k).data(), outputs.col(k).data());
      set_.model.runtime().poll();
    }
  }

 private:
  // Sweeping each panel as it comes keeps the matrix small for as long as possible.
  void append(const std::vector<char>* moves) {
    hessian_.for_each_panel(tableau_.size(), [&](Block& panel) {
      const Index first = tableau_.size();
      for (Index slot = first; slot < panel.rows(); ++slot) {
        panel(slot, slot - first) +=
            lambda_ * set_.penalty().ridge[slot] + rounding::kDamping * hessian_.typical(slot);
      }
      tableau_.append(panel);
      if (moves != nullptr) tableau_.sweep(first, *moves);
    });
  }

  const WorkingSet& set_;
  Hessian hessian_;
  double lambda_;
  SharedTableau tableau_;
  std::vector<PivotedStep> lanes_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_METRIC_H_
