#' Formulas and data frames
#'
#' Every fitting function takes `(formula, data, ...)` in place of `(x, y, ...)`. The columns are
#' those of [stats::model.matrix()], in the same order and with the same names. The formula decides
#' the intercept: write `- 1` for none. It may be a [stats::terms()] object, whose order is kept.
#'
#' An argument with a value for each column, such as `penalty.factor`, counts those columns, or
#' names them or their terms. So `penalty.factor = c(g = 0)` frees every column of the factor `g`. A
#' column's own name comes before its term's.
#'
#' `y ~ .` is fast with any number of columns. Interactions and transformations are limited to 20000
#' terms in 2000 variables. A column removed by `- name` is not read at all, so its missing values
#' drop no rows.
#'
#' A fit keeps its factor levels and contrasts, and the values of other objects that the formula
#' names, but not the formula's environment. New data must hold every variable. A missing column or
#' a new level is an error that names it. Dates, date-times and differences of time are numbers, as
#' predictors or as the response, so new data must give them in the same class and units. A column
#' of numbers that was left as text, as with decimal commas, is coded as a factor, with a warning.
#'
#' The response may be any that the family takes, such as a factor, `cbind(failures, successes)` or
#' `Surv(time, status)`. In Cox's model, a term `strata(a, b)` adds no column, and gives each
#' combination its own baseline hazard. `.` leaves its variables out, and new rows need them only to
#' be fitted or scored. It cannot be part of an interaction.
#'
#' A fit remembers whether the status in its formula's `Surv()` was coded 0/1 or 1/2, and reads new
#' rows in the same way. Any other code in them is an error. A `Surv` object that is made outside
#' the formula has lost its codes, so make it from a condition such as `status == 2`.
#'
#' A data frame given as `x` must hold only numbers and logical values. Factors and text are coded
#' only through a formula.
#'
#' @section Arguments:
#' * `weights`, `offset` and `foldid`, where the function has them, and `subset`: vectors with a
#'   value for each row of `data`, which may be named among its columns, as in [stats::lm()]. The
#'   formula may also hold `offset()` terms. With several classes or responses an offset is a
#'   matrix.
#' * `na.action`: what to do with incomplete rows, such as [stats::na.omit()] (R's default) or
#'   [stats::na.exclude()]. Their weights, offsets and folds go with them, and the fit prints how
#'   many there were. A row where `subset` is `NA` is incomplete.
#' * `contrasts`: a named list, as in [stats::lm()].
#' * `drop.unused.levels`: `FALSE` keeps a column for each level that no row has yet, for
#'   [add_rows()] to fill.
#' @examples
#' fit <- lasso_path(Ozone ~ . - Month + factor(Month) + Wind:Temp, airquality, subset = Day > 1)
#' coef(fit, s = 1)
#' predict(fit, airquality[1:3, ], s = 1)
#' @name formulas
NULL
