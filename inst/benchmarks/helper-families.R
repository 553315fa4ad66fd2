# What the topics `families`, `families-cv` and `variants` share: responses, peers and accuracy.

# A response of this kind on the design of `data`, with `signals` true columns for each predictor.
with_outcome <- function(data, kind, signals = ceiling(0.05 * min(dim(data$x))), predictors = 4) {
  x <- data$x
  n <- nrow(x)
  signal <- function(size) {
    size * drop(scale(as.vector(x[, sample(ncol(x), signals), drop = FALSE] %*% rnorm(signals))))
  }
  y <- switch(kind,
    binomial = stats::rbinom(n, 1, stats::plogis(signal(2))),
    poisson = stats::rpois(n, exp(0.5 + pmin(signal(0.7), 4))),
    positive = stats::rgamma(n, 3) * exp(pmin(signal(0.7), 4)),
    multinomial = factor(max.col(replicate(predictors, signal(1.5) - log(stats::rexp(n))))),
    mgaussian = replicate(predictors, signal(1.5) + rnorm(n)),
    cox = survival::Surv(ceiling(300 * stats::rexp(n, exp(signal(1)))), stats::rbinom(n, 1, 0.7)),
    heavy = signal(2) + stats::rt(n, 2),
    gaussian = signal(2) + rnorm(n)
  )
  list(x = x, y = y)
}

spls_classes <- function(name) {
  found <- package_data(name, "spls")[[name]]
  list(x = found$x, y = factor(found$y))
}

# The loss's negative gradient in one solution's linear predictors, times n.
family_residual <- function(family, y, eta, ties) {
  if (inherits(family, "huber_family")) {
    return(pmin(pmax(y - eta, -family$k), family$k))
  }
  if (inherits(family, "family")) {
    mu <- family$linkinv(eta)
    return((y - mu) * family$mu.eta(eta) / family$variance(mu))
  }
  switch(family,
    binomial = (as.integer(factor(y)) - 1) - stats::plogis(eta),
    poisson = y - exp(eta),
    multinomial = outer(as.integer(y), seq_len(nlevels(y)), "==") - exp(eta) / rowSums(exp(eta)),
    cox = stats::residuals(survival::coxph(y ~ offset(drop(eta)), ties = ties)),
    y - eta
  )
}

# The largest violation of the optimality conditions over lambda, at five solutions of a standardised
# path. `coefficients` is as from coef(): a matrix for each predictor, with any intercept on top.
family_kkt_error <- function(coefficients, lambda, x, y, family, group = seq_len(ncol(x)),
                             ties = "efron", joined = identical(family, "mgaussian")) {
  spread <- sqrt(pmax(Matrix::colMeans(x^2) - Matrix::colMeans(x)^2, 0))
  error_at <- function(l) {
    all <- vapply(c(coefficients), function(one) one[, l], double(nrow(c(coefficients)[[1]])))
    beta <- utils::tail(all, ncol(x))
    eta <- as.matrix(x %*% beta) + if (nrow(all) > ncol(x)) rep(all[1, ], each = nrow(x)) else 0
    residual <- scale(family_residual(family, y, eta, ties), scale = FALSE)
    pull <- as.matrix(Matrix::crossprod(x, residual)) / nrow(x) / ifelse(spread > 0, spread, Inf)
    block <- as.integer(factor(group[row(beta)] + ncol(x) * col(beta) * !joined))
    norms <- function(values) sqrt(rowsum(c(values)^2, block)[block])
    weight <- sqrt(tabulate(group)[group[row(beta)]])
    size <- norms(spread * beta)
    pull <- pull / lambda[l]
    max(0, ifelse(size == 0, norms(pull) - weight, norms(pull - weight * spread * beta / size)))
  }
  coefficients <- if (is.list(coefficients)) coefficients else list(coefficients)
  max(vapply(unique(ceiling(length(lambda) * 1:5 / 5)), error_at, 1))
}

adelie_response <- function(y, family) {
  switch(family,
    gaussian = adelie::glm.gaussian(y),
    binomial = adelie::glm.binomial(as.integer(factor(y)) - 1),
    poisson = adelie::glm.poisson(y),
    multinomial = adelie::glm.multinomial(outer(as.integer(y), seq_len(nlevels(y)), "==") + 0),
    mgaussian = adelie::glm.multigaussian(y),
    cox = adelie::glm.cox(stop = y[, 1], status = y[, 2])
  )
}

# The peers that fit this very model, each at its defaults. Each returns its values of lambda on our
# scale, and glmnet also its fit.
family_peers <- function(data, family, type.multinomial = "ungrouped") {
  x <- data$x
  y <- data$y
  several <- family %in% c("multinomial", "mgaussian")
  peers <- list(glmnet = function() {
    more <- if (family == "cox") list(cox.ties = "efron")
    arguments <- list(quote(x), quote(y), family, type.multinomial = type.multinomial)
    suppressWarnings(do.call(glmnet::glmnet, c(arguments, more)))
  })
  # adelie divides the loss of K predictors by K, and weighs a group of K by its root.
  if (family != "multinomial" || type.multinomial == "grouped") {
    peers$adelie <- function() {
      response <- adelie_response(y, family)
      scale <- if (several) ncol(response$y)^1.5 else 1
      list(lambda = scale * adelie::grpnet(x, response)$state$lmdas)
    }
  }
  if (family %in% c("binomial", "poisson") && is.matrix(x)) {
    peers$picasso <- function() {
      list(lambda = suppressWarnings(picasso::picasso(x, y, family = family))$lambda)
    }
  }
  peers
}

# Finds the fastest of the peers, and then times it beside `ours(lambda)` on its values of lambda.
# `error` takes a fit with glmnet's coef() to its accuracy.
against_fastest <- function(job, ours, peers, target, error = function(fit) NA) {
  first <- lapply(peers, measure_once)
  best <- which.min(vapply(first, `[[`, 1, "seconds"))
  lambda <- first[[best]]$value$lambda
  found <- take_turns(list(function() ours(lambda), peers[[best]]), budget = 1.5)
  found[[1]]$accuracy <- error(found[[1]]$value)
  if (names(peers)[best] == "glmnet") found[[2]]$accuracy <- error(found[[2]]$value)
  record(job, found[[1]], names(peers)[best], found[[2]], target)
}

job_name <- function(model, design, data) {
  sprintf("%s, %s %d x %d", model, design, nrow(data$x), ncol(data$x))
}
