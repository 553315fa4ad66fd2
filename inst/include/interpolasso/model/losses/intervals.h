// Sums over intervals of points, by additions alone. A running sum that adds each interval at one
// end and subtracts it at the other would lose the small terms that follow a large one.
//
// Each interval is a node: a point, or the union of two earlier nodes. Intervals share their parts,
// as in a union-find structure with path compression. Those with a common start need one new node
// for each point, and others need a few each.
#ifndef INTERPOLASSO_MODEL_LOSSES_INTERVALS_H_
#define INTERPOLASSO_MODEL_LOSSES_INTERVALS_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/base/types.h"

namespace interpolasso::lasso {

class Intervals {
 public:
  struct Parts {
    Index older, newer;
  };

  explicit Intervals(Index points = 0)
      : points_(points), longest_(index_range(points)), reach_(points) {
    for (Index i = 0; i < points; ++i) reach_[i] = i + 1;
  }

  // The points are the first nodes. Then come the empty interval and the unions.
  Index empty() const { return points_; }
  Index first_union() const { return points_ + 1; }
  Index nodes() const { return first_union() + size_of(parts_); }
  const Parts& parts(Index node) const { return parts_[node - first_union()]; }

  // The node of [begin, end). From one call to the next, `end` must not fall.
  Index add(Index begin, Index end) {
    if (begin >= end) return empty();
    Index start = begin;
    for (; reach_[start] < end; start = reach_[start]) trail_.push_back(start);
    for (; !trail_.empty(); trail_.pop_back()) {
      const Index head = longest_[trail_.back()], tail = longest_[start];
      start = trail_.back();
      longest_[start] = nodes();
      reach_[start] = end;
      parts_.push_back({std::min(head, tail), std::max(head, tail)});
    }
    return longest_[begin];
  }

  // The [begin, end) of each node.
  std::vector<std::pair<Index, Index>> spans() const {
    std::vector<std::pair<Index, Index>> all(nodes());
    for (Index point = 0; point < points_; ++point) all[point] = {point, point + 1};
    for (Index node = first_union(); node < nodes(); ++node) {
      const auto older = all[parts(node).older], newer = all[parts(node).newer];
      all[node] = {std::min(older.first, newer.first), std::max(older.second, newer.second)};
    }
    return all;
  }

  // Adds each node's value to its parts, so that a point ends with the sum over the intervals that
  // hold it.
  template <typename Number>
  void spread(std::vector<Number>& values) const {
    for (Index node = nodes() - 1; node >= first_union();) {
      // Along a chain of nodes, the sum stays in a register.
      Number sum = values[node];
      while (true) {
        const auto [older, newer] = parts(node--);
        values[older] += sum;
        values[newer] = sum += values[newer];
        if (newer != node || node < first_union()) break;
      }
    }
  }

  // Sets each union's value to the sum over its points.
  template <typename Number>
  void collect(std::vector<Number>& values) const {
    for (Index node = first_union(); node < nodes();) {
      Number sum = values[parts(node).newer];
      do {
        values[node] = sum += values[parts(node).older];
        ++node;
      } while (node < nodes() && parts(node).newer == node - 1);
    }
  }

 private:
  Index points_;
  std::vector<Parts> parts_;
  // For each point, the longest node that starts there, and where that ends.
  Indices longest_, reach_;
  Indices trail_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_INTERVALS_H_
