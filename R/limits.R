#' Limits of size, scale and accuracy
#'
#' @section Size:
#' Rows and columns can each number up to 2^31 - 1, and their product may be larger. Work that
#' cannot fit in physical memory, or under the limit of the process's address space or its cgroup,
#' is refused at once with its size. With m the number of nonzero coefficients plus a few hundred
#' candidates, and r the numerical rank:
#'
#' | Work | Doubles beyond the input and the result | Time |
#' |---|---|---|
#' | Lasso, elastic net | m^2 / 2 + 50 (n + p); nm if ill-conditioned | nm^2 + m^3; np a lambda |
#' | The same, on a wide dense `x` | np / 4 more, up to 256 MB | less |
#' | The same, on a tall `x` | p^2 more | np^2, and p^2 a lambda |
#' | Elastic net with m above n | n^2 / 2 + 50 (n + p) | n^2 m, and np a lambda |
#' | `alpha = 0`, with no limits | min(n, p)^2 + 50 (n + p) | np min(n, p), and np a lambda |
#' | The endpoint, on an ill-conditioned `x` | 4 min(n, p)^2 + r (6p + 2n) | np min(n, p) + r^2 p |
#' | Coordinate descent | the working set's nonzeros, and 100 (n + p) | grows as `tol` falls |
#' | Other families, groups | a multiple of K (n + p), and up to 2 m^2 | nm a step; npK a lambda |
#' | Ridge, gradient descent, spectrum | 8 min(n, p)^2 | np min(n, p) |
#' | The same, in very unequal units | 8pr, or 8p^2 if damped | several times that |
#' | [row_stream()] | p^2 | p^2 a row |
#' | [max_margin()] | up to 4p dense rows, p counting no empty column | as the exact solver |
#'
#' K is the number of classes of a multinomial or of responses, and otherwise 1. pK can be up to
#' 2^31 - 1. Where m^2 numbers would be large beside `x`, these fits take more steps of a cheaper
#' kind that needs no such matrix.
#'
#' A Gaussian Lasso at `lambda = 0` always needs pivoting, even for a sparse `x`. Its `rank` is `NA`
#' where the solution needed none and np min(n, p) is above 3e11, or 1e10 for a sparse `x`. An
#' update of a Gaussian fit of one lambda stores m^2 / 2 numbers in its result, to speed up the next
#' update, if m is at most 4000.
#'
#' @section Scale:
#' A column of `x`, and `y`, must be all 0 or have a scale between 1e-60 and 1e60. That does not
#' apply to an excluded column, and one that only weights or a fold make smaller counts as 0.
#' Positive penalty factors must be within a factor of 1e60 of each other.
#'
#' @section Accuracy:
#' Column j's optimality condition holds to `tol` times its penalty or, where that is smaller, to
#' the rounding level `10 eps |x_j| (|y| + sum(|x_k| |beta_k|)) / n` of the centred, scaled problem.
#' So `kkt` can exceed `tol` at a tiny lambda, or with extreme penalty factors.
#'
#' Where that level would hide the penalty, the problem is solved on the orthonormal constraints
#' that [min_norm()] describes, and certified on those as well. There, and always at lambda = 0, the
#' certificate is a dual vector v. Its error in column j is within `tol` of that column's penalty
#' factor, or else within the rounding error of `x_j'v`. `kkt` divides it by the larger of the
#' factor and that rounding error over `tol`, and so is at most `tol`.
#'
#' At any lambda, a solution is refused if the intercept would cancel more than doubles hold, as it
#' can where columns are all but constant. It is found again with each penalty raised to at most
#' 1e-13 of `|x_j| |r| / n`, for the uncentred column and the residual r. In a fit's `work`,
#' `vanishing_lambda` means that the dual at 0 may hold only to that 1e-13 as well.
#'
#' A solver that cannot certify its answer gives an error and returns nothing.
#'
#' @section Other families and groups:
#' The same test applies to the loss's gradient on the data, for each column or group, and has a
#' rounding level of the same kind. At lambda = 0, `kkt` is the largest gradient as a share of the
#' largest that its columns could have at the null fit. If columns depend on each other, that fit is
#' one of many with the same predictions, and `rank` is that of `x`.
#'
#' A gradient near 0 does not show that an unpenalised fit exists. For the binomial, Poisson,
#' negative binomial, multinomial and Cox likelihoods with their usual links, that is decided from
#' `x` and the pattern of `y`, whatever the offset and the weights. Other families, and problems
#' with over 1.6e7 for rows times coefficients, are judged by the loss's values along its flattest
#' directions. Where columns are dependent to about 1e-6, a fit without a maximum can go unnoticed
#' if no row is fitted almost perfectly and np^2 is above 1e6.
#'
#' A fit is said to lie on the edge of a family's valid range if a linear predictor comes within
#' 1e-12 of it, as a share of its terms. With over 500 coefficients, only those that seemed about to
#' enter have then been tried.
#'
#' Some family objects have a loss that is not convex, such as `gaussian("log")` and
#' `binomial("cauchit")`. The certificate then shows a stationary point, as [stats::glm()] finds,
#' and not that it is the best one. A family that is called in R runs on one thread.
#'
#' @section Formulas:
#' `y ~ .` takes any number of columns. Interactions and transformations can make up to 20000 terms
#' in 2000 variables.
#'
#' @seealso [interpolasso-package] for the options and the classes of errors.
#' @name interpolasso-limits
NULL
