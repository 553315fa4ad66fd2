#' Priors on the coefficients
#'
#' A prior is the distribution \eqn{\Theta} from which each true coefficient is drawn, for a design
#' with entries from \eqn{N(0, 1/n)}.
#'
#' * `prior_sparse()` is `value` with probability `eps`, and otherwise 0.
#' * `prior_discrete()` is any finite distribution. Without `probs` it is the empirical
#'   distribution of `values`, such as a vector of coefficients.
#' * `prior_bernoulli_gaussian()` is \eqn{N(0, sd^2)} with probability `eps`, and otherwise 0.
#'
#' @param eps A number in \[0, 1\]: the probability of a nonzero coefficient.
#' @param value A number: the nonzero coefficient.
#' @param values A numeric vector.
#' @param probs A numeric vector as long as `values` that sums to 1, or `NULL` for equal ones.
#' @param sd A positive number: the standard deviation of the nonzero coefficients.
#' @return An object of class `interpolasso_prior`: a mixture of normal distributions with the
#'   fields `prob`, `mean` and `sd`, where an `sd` of 0 is a point mass.
#' @examples
#' prior_sparse(0.05, 3)
#' prior_discrete(c(-1, 0, 1), c(0.064, 0.872, 0.064))
#' prior_bernoulli_gaussian(0.1, sd = 2)
#' @name priors
NULL

#' @rdname priors
#' @export
prior_sparse <- function(eps, value = 1) {
  eps <- check_number(eps, "eps", lower = 0, upper = 1)
  value <- check_number(value, "value", lower = -largest_scale, upper = largest_scale)
  new_prior(c(1 - eps, eps), c(0, value), c(0, 0))
}

#' @rdname priors
#' @export
prior_discrete <- function(values, probs = NULL) {
  values <- check_numbers(values, "values", lower = -largest_scale, upper = largest_scale)
  if (is.null(probs)) probs <- rep(1 / length(values), length(values))
  probs <- check_numbers(probs, "probs", lower = 0, upper = 1)
  if (length(probs) != length(values)) {
    abort_input("`probs` has length ", length(probs), ", but `values` has ", length(values), ".")
  }
  if (abs(sum(probs) - 1) > 1e-8) abort_input("`probs` must sum to 1, not ", sum(probs), ".")
  atoms <- sort(unique(values))
  mass <- as.vector(rowsum(probs, match(values, atoms)))
  new_prior(mass / sum(mass), atoms, numeric(length(atoms)))
}

#' @rdname priors
#' @export
prior_bernoulli_gaussian <- function(eps, sd = 1) {
  eps <- check_number(eps, "eps", lower = 0, upper = 1)
  sd <- check_number(sd, "sd", lower = 0, upper = largest_scale, open = c(TRUE, FALSE))
  new_prior(c(1 - eps, eps), c(0, 0), c(0, sd))
}

new_prior <- function(prob, mean, sd) {
  kept <- prob > 0
  structure(
    list(prob = prob[kept], mean = mean[kept], sd = sd[kept], format_version = format_version),
    class = "interpolasso_prior"
  )
}

check_prior <- function(prior) {
  if (!inherits(prior, "interpolasso_prior")) {
    abort_input(
      "`prior` must come from prior_sparse(), prior_discrete() or prior_bernoulli_gaussian(), ",
      "but it is ", describe(prior), "."
    )
  }
  check_format(prior)
}

prior_mean_square <- function(prior) sum(prior$prob * (prior$mean^2 + prior$sd^2))

prior_nonzero <- function(prior) sum(prior$prob[prior$mean != 0 | prior$sd != 0])

#' @export
print.interpolasso_prior <- function(x, digits = 4, ...) {
  check_format(x)
  check_print_dots(...)
  show <- function(value) as.character(signif(value, digits))
  cat(
    "A prior that is nonzero with probability ", show(prior_nonzero(x)),
    " and has mean square ", show(prior_mean_square(x)), "\n",
    sep = ""
  )
  value <- ifelse(x$sd > 0, paste0("N(0, ", show(x$sd), "^2)"), show(x$mean))
  print(utils::head(data.frame(value, probability = show(x$prob)), 10), row.names = FALSE, ...)
  if (length(value) > 10) cat("and", length(value) - 10, "more values\n")
  invisible(x)
}
