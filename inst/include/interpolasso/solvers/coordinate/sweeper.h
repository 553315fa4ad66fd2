// How coordinate descent reaches the columns A of its working set. A change of coefficients is
// carried with its image, which is either A change or A'A change.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_SWEEPER_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_SWEEPER_H_

#include "interpolasso/solvers/coordinate/coordinates.h"
#include "interpolasso/solvers/coordinate/order.h"

namespace interpolasso::lasso::coordinate {

// Changes of a few coefficients: row k of `values` belongs to position[k] of the working set.
struct Changes {
  Indices position;
  Panel values;

  void add(Index j, const PanelRow& change) {
    position.push_back(j);
    values.resize(size_of(position));
    values[size_of(position) - 1] = change;
  }
  void clear() { position.clear(); }
};

class Sweeper {
 public:
  virtual ~Sweeper() = default;

  // The working set becomes `columns`, which begin with the old set's increasing positions `kept`.
  virtual void revise(const Indices& kept, const Indices& columns) = 0;

  virtual bool images_are_gram_products() const { return false; }
  // An image's last row is spare. For images u and v of the form A change, the product of the
  // changes under A'A is the sum of u v over the other rows, less u v in that one.
  virtual Index image_rows() const = 0;
  // The time of one sweep, in multiply-adds of a dense matrix product.
  virtual double cost() const = 0;

  // Minimises over each coordinate in turn, and keeps the image of beta - base up to date.
  virtual void sweep(Coordinates& coordinates, const Order& order, Panel& image) const = 0;
  virtual void add_image(const Changes& changes, Panel& image) const = 0;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_SWEEPER_H_
