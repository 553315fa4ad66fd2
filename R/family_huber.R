#' Huber's loss
#'
#' A `family` for [lasso_path()] and [cv_lasso()] that resists outliers in the response. A residual
#' r costs \eqn{r^2 / 2} up to `k` in size, and \eqn{k |r| - k^2 / 2} beyond. The objective is the
#' weighted mean of that loss, plus the penalty. The deviance is twice the summed loss.
#'
#' @param k One positive number, in the units of `y`. `NULL` means `1.345 * mad(y)`, over the rows
#'   that have weight. It is then found again when [add_rows()] or [drop_rows()] changes the rows.
#' @return A list of class `"huber_family"` that holds `k`. `family(fit)$k` is the value that a fit
#'   used.
#' @examples
#' fit <- lasso_path(stack.loss ~ ., stackloss, family = huber_family(2))
#' coef(fit, s = c(0.1, 0))
#' @export
huber_family <- function(k = NULL) {
  if (!is.null(k)) k <- check_number(k, "k", lower = 0, open = c(TRUE, FALSE))
  structure(list(k = k), class = "huber_family")
}

#' @export
print.huber_family <- function(x, ...) {
  check_print_dots(...)
  cat("Huber's loss with k = ", if (is.null(x$k)) "1.345 * mad(y)" else format(x$k), "\n", sep = "")
  invisible(x)
}

# What family() gives: a huber_family() with the parts by which glmnet scores a family object.
huber_object <- function(family) {
  parts <- list(family = "Huber", link = "identity", linkinv = identity)
  settings <- family["k"]
  parts$dev.resids <- function(y, mu, wt) wt * families$huber$unit_deviance(y, mu, settings)
  structure(c(settings, parts), class = c("huber_family", "family"))
}

default_huber_k <- function(y) {
  k <- 1.345 * stats::mad(y)
  if (k == 0) {
    abort_input("`mad(y)` is 0, since most of `y` has one value. Give `k` to huber_family().")
  }
  k
}

families$huber <- define_family(
  "huber",
  read = function(y, n, weights, family) read_numbers(y, n, weights, family),
  settle = function(family, rows) {
    family$k <- family[["given_k"]] %||% default_huber_k(weighted_response(rows))
    family
  },
  spec = function(family, rows) list(loss = "huber", k = family$k),
  title = function(family) {
    paste0("Huber", if (!is.null(family[["k"]])) paste(", with k =", format(family$k, digits = 4)))
  },
  unit_deviance = function(y, mu, family) {
    size <- abs(y - mu)
    inner <- pmin(size, family$k)
    inner * (2 * size - inner)
  },
  variance = function(mu, family) 1
)
