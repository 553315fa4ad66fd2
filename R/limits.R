#' Limits of size, scale and accuracy
#'
#' @section Size:
#' Rows and columns can each number up to 2^31 - 1, and their product may be larger. Work that
#' cannot fit in physical memory, or under the process's address-space limit, is refused at once
#' with its size. With m the number of nonzero coefficients plus a few hundred candidates:
#'
#' | Work | Doubles beyond the input and the result | Time |
#' |---|---|---|
#' | Exact Lasso | m^2 + 50 (n + p), and nm if ill-conditioned | nm^2 + m^3, and np a lambda |
#' | Coordinate descent | the working set's nonzeros, and 100 (n + p) | grows as `tol` falls |
#' | Ridge, gradient descent, spectrum | 8 min(n, p)^2 | np min(n, p) |
#' | [row_stream()] | p^2 | p^2 a row |
#' | [max_margin()] | up to 4p dense rows, even for a sparse `x` | as the exact solver |
#'
#' Ridge and its relatives need np doubles on a wide design whose condition number is past 2e4.
#' `lambda = 0` always needs the exact solver, even for a sparse `x`. An update of a fit with one
#' lambda stores m^2 numbers in its result, to speed up the next update, if m is at most 4000.
#'
#' @section Scale:
#' A column of `x`, and `y`, must be all 0 or have a scale between 1e-60 and 1e60.
#'
#' @section Accuracy:
#' Column j's optimality condition holds to `tol` times lambda or, where that is smaller, to the
#' rounding level `10 eps |x_j| (|y| + sum(|x_k| |beta_k|)) / n` of the centred, scaled problem.
#' So `kkt` can exceed `tol` at a tiny lambda, or on a design that is singular to rounding.
#'
#' At lambda = 0, a column whose correlation with the residual is under 1e-12 counts as orthogonal
#' to it. Where singular values fall smoothly to 0, as with kernel features, least squares has no
#' solution that doubles can hold. The fit is then the exact solution at a lambda below the rounding
#' level, and `kkt` tells how well its dual holds.
#'
#' A solver that cannot certify its answer gives an error and returns nothing.
#'
#' @section Formulas:
#' `y ~ .` takes any number of columns. Interactions and transformations can make up to 20000 terms
#' in 2000 variables.
#'
#' @seealso [interpolasso-package] for the options and the classes of errors.
#' @name interpolasso-limits
NULL
