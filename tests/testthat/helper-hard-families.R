# A seeded generator of small problems for every family, on the designs of helper-hard-problems.R.

# Every class has a row. Some are rare, and a strong signal separates them.
hard_classes <- function(signal, count) {
  n <- length(signal)
  cuts <- sort(sample(n - 1, count - 1))
  factor(findInterval(rank(signal + rlogis(n), ties.method = "first") - 0.5, cuts))
}

hard_successes <- function(signal) as.integer(hard_classes(signal, 2)) - 1

# A column for each class, with few trials or very many.
hard_trials <- function(signal, count) {
  first <- class_matrix(hard_classes(signal, count))
  others <- matrix(rbinom(length(first), 2, 0.2), nrow(first))
  first * sample(c(1, 1e6), 1) + others
}

hard_counts <- function(signal) {
  mean <- sample(c(0.2, 3, 1e4, 1e12), 1) * exp(pmin(signal, 5))
  as.double(stats::rpois(length(signal), mean)) + (seq_along(signal) == which.max(signal))
}

hard_positives <- function(signal) {
  rgamma(length(signal), 2) * exp(3 * tanh(signal / 3)) * 10^sample(c(-6, 0, 0, 6), 1)
}

hard_survival <- function(signal) {
  n <- length(signal)
  order <- rank(log(rexp(n)) - signal)
  stop <- ceiling(order / sample(c(1, 1, 3, n), 1))
  y <- cbind(time = stop, status = c(1, rbinom(n - 1, 1, runif(1))))
  if (runif(1) < 0.3) y <- cbind(start = floor(stop * runif(n)), stop = stop, status = y[, 2])
  structure(y, strata = if (runif(1) < 0.3) sample(3, n, TRUE))
}

hard_numbers <- function(signal) signal + rt(length(signal), 1) + sample(c(0, 1e4), 1)

# Each takes a signal, and returns the arguments of lasso_path() that belong to the response.
hard_families <- list(
  gaussian = function(signal) list(y = hard_numbers(signal), family = "gaussian"),
  binomial = function(signal) list(y = hard_successes(signal), family = "binomial"),
  trials = function(signal) list(y = hard_trials(signal, 2), family = "binomial"),
  poisson = function(signal) list(y = hard_counts(signal), family = "poisson"),
  multinomial = function(signal) {
    list(
      y = if (runif(1) < 0.7) hard_classes(signal, sample(2:4, 1)) else hard_trials(signal, 3),
      family = "multinomial", type.multinomial = sample(c("ungrouped", "grouped"), 1)
    )
  },
  mgaussian = function(signal) {
    y <- cbind(hard_numbers(signal), 10^runif(1, -4, 4) * hard_numbers(-signal))
    list(y = y, family = "mgaussian", standardize.response = runif(1) < 0.5)
  },
  cox = function(signal) {
    list(y = hard_survival(signal), family = "cox", cox.ties = sample(c("efron", "breslow"), 1))
  },
  huber = function(signal) {
    list(y = hard_numbers(signal), family = huber_family(10^runif(1, -2, 1)))
  },
  links = function(signal) {
    list(y = hard_successes(signal), family = binomial(sample(c("probit", "cloglog"), 1)))
  },
  negative_binomial = function(signal) {
    list(y = hard_counts(signal), family = MASS::negative.binomial(10^runif(1, -1, 3)))
  },
  gamma = function(signal) list(y = hard_positives(signal), family = Gamma("log")),
  # These have a valid range, which only an intercept is sure to reach.
  half_line = function(signal) {
    family <- list(Gamma(), Gamma("identity"), poisson("identity"), poisson("sqrt"))[[sample(4, 1)]]
    list(y = hard_positives(signal), family = family, intercept = TRUE, offset = NULL)
  },
  # R's links are not exact in the tails, so a family that calls them gets no extreme offset.
  own = function(signal) {
    y <- 1 + rpois(length(signal), exp(tanh(signal)))
    list(y = y, family = own_family(poisson()), offset = NULL)
  }
)

hard_offset <- function(n, predictors, intercept) {
  level <- if (intercept) sample(c(0, 0, -500, 500), 1) else 0
  drop(matrix(level + sample(c(0.1, 1, 8), 1) * rnorm(n * predictors), n))
}

# Arguments of lasso_path(), with a dense x. The seed's remainder chooses the family.
hard_family_problem <- function(seed, largest = 12) {
  widest <- if (seed %% 2 == 0) ceiling(largest / 2) else 2 * largest
  design <- hard_problem(seed, 4 * largest, widest = widest)
  withr::local_seed(seed)
  x <- design$x <- design$x[rep_len(seq_along(design$y), max(length(design$y), 4)), , drop = FALSE]
  slopes <- rnorm(ncol(x)) * (runif(ncol(x)) < 0.4)
  signal <- reference_problem(x, double(nrow(x)), TRUE, TRUE)$a %*% slopes
  signal <- sample(c(1, 1, 3, 100), 1) * drop(signal) / max(stats::sd(signal), 1e-3)
  response <- hard_families[[seed %% length(hard_families) + 1]](signal)
  design$intercept <- runif(1) < 0.8
  problem <- c(list(x = x), hard_settings(design), alpha = sample(c(1, 1, 1, 0.5, 0), 1))
  if (runif(1) < 0.3) {
    several <- identical(response$family, "multinomial") || identical(response$family, "mgaussian")
    predictors <- if (several) max(nlevels(response$y), NCOL(response$y)) else 1
    problem$offset <- hard_offset(nrow(x), predictors, problem$intercept)
  }
  if (identical(response$family, "cox")) problem$intercept <- NULL
  if (identical(response$family, "gaussian") || runif(1) < 0.25) {
    problem$group <- sample(ncol(x) %/% 2 + 1, ncol(x), TRUE)
    problem$penalty.factor <- problem$penalty.factor[match(problem$group, problem$group)]
  }
  if (!is.null(problem$weights)) {
    # No class, and not the only event or count, is left without weight.
    y <- response$y
    needed <- !duplicated(if (is.factor(y)) y else cbind(y) > 0)
    problem$weights[needed & problem$weights == 0] <- 1
  }
  utils::modifyList(problem, response)
}
