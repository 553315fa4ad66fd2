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
    multinomial = max.col(replicate(predictors, signal(1.5) - log(stats::rexp(n)))),
    mgaussian = replicate(predictors, signal(1.5) + rnorm(n)),
    cox = survival::Surv(ceiling(300 * stats::rexp(n, exp(signal(1)))), stats::rbinom(n, 1, 0.7)),
    heavy = signal(2) + stats::rt(n, 2),
    gaussian = signal(2) + rnorm(n)
  )
  list(x = x, y = y)
}

# Functions, so that only one design is in memory at a time. Real designs get a simulated response,
# unless their own is of this kind.
family_designs <- function(kind) {
  stopifnot(available("glmnet", "adelie", "picasso", "BGLR", "spls"))
  designs <- list(
    "wide" = function() equicorrelated(450, 3000, 0),
    "tall" = function() equicorrelated(8000, 250, 0),
    "wide, correlated" = function() equicorrelated(300, 2500, 0.7),
    "tall, correlated" = function() equicorrelated(4000, 200, 0.7),
    "wide, sparse" = function() uniform_sparse(2500, 8000, 0.01),
    "tall, sparse" = function() uniform_sparse(15000, 400, 0.03),
    "genotypes" = function() mouse_genotypes(1000),
    "expression" = function() gene_expression("lymphoma")
  )
  designs <- lapply(designs, function(make) function() with_outcome(make(), kind))
  own <- c(binomial = "prostate", multinomial = "lymphoma")[kind]
  if (!is.na(own)) {
    designs$expression <- function() {
      found <- package_data(own, "spls")[[own]]
      list(x = found$x, y = found$y)
    }
  }
  designs
}

class_indicators <- function(y) outer(y, sort(unique(y)), "==") + 0

# The loss's negative gradient in one solution's linear predictors, times n.
family_residual <- function(family, y, eta) {
  if (inherits(family, "huber_family")) {
    return(pmin(pmax(y - eta, -family$k), family$k))
  }
  if (inherits(family, "family")) {
    mu <- family$linkinv(eta)
    return((y - mu) * family$mu.eta(eta) / family$variance(mu))
  }
  switch(family,
    binomial = y - stats::plogis(eta),
    poisson = y - exp(eta),
    multinomial = class_indicators(y) - exp(eta) / rowSums(exp(eta)),
    cox = stats::residuals(survival::coxph(y ~ offset(drop(eta)))),
    y - eta
  )
}

# A function that takes a standardised path to its largest violation of the optimality conditions
# over lambda, at five of its solutions. A plain list may give its `coefficients` as coef() would.
error_on <- function(data, family, group = seq_len(ncol(data$x))) {
  x <- data$x
  spread <- sqrt(pmax(Matrix::colMeans(x^2) - Matrix::colMeans(x)^2, 0))
  error_of <- function(all, lambda) {
    beta <- utils::tail(all, ncol(x))
    eta <- as.matrix(x %*% beta) + if (nrow(all) > ncol(x)) rep(all[1, ], each = nrow(x)) else 0
    residual <- scale(family_residual(family, data$y, eta), scale = FALSE) / (nrow(x) * lambda)
    pull <- as.matrix(Matrix::crossprod(x, residual)) / ifelse(spread > 0, spread, Inf)
    block <- group[row(beta)] + max(group) * (col(beta) - 1) * !identical(family, "mgaussian")
    norms <- function(values) sqrt(rowsum(c(values)^2, c(block))[block])
    weight <- sqrt(tabulate(group)[group[row(beta)]])
    size <- norms(spread * beta)
    max(0, ifelse(size == 0, norms(pull) - weight, norms(pull - weight * spread * beta / size)))
  }
  function(fit) {
    parts <- stats::coef(fit)
    if (is.null(parts)) {
      return(NA)
    }
    if (!is.list(parts)) parts <- list(parts)
    max(vapply(unique(ceiling(length(fit$lambda) * 1:5 / 5)), function(l) {
      error_of(do.call(cbind, lapply(parts, function(part) part[, l])), fit$lambda[l])
    }, 1))
  }
}

# adelie divides the loss of K predictors by K, and weighs a group of K by its root.
adelie_path <- function(data, family, ...) {
  y <- data$y
  response <- switch(family,
    gaussian = adelie::glm.gaussian(y),
    binomial = adelie::glm.binomial(y),
    poisson = adelie::glm.poisson(y),
    mgaussian = adelie::glm.multigaussian(y),
    cox = adelie::glm.cox(stop = y[, 1], status = y[, 2])
  )
  scale <- if (family == "mgaussian") ncol(y)^1.5 else 1
  list(lambda = scale * adelie::grpnet(data$x, response, ...)$state$lmdas)
}

# The peers that fit this very model, each at its defaults. Each returns `lambda` on our scale.
family_peers <- function(data, family) {
  ties <- if (family == "cox") list(cox.ties = "efron")
  peers <- list(glmnet = function() {
    suppressWarnings(do.call(glmnet::glmnet, c(alist(data$x, data$y, family), ties)))
  })
  if (family != "multinomial") peers$adelie <- function() adelie_path(data, family)
  if (family %in% c("binomial", "poisson") && is.matrix(data$x)) {
    peers$picasso <- function() {
      fit <- suppressWarnings(picasso::picasso(data$x, data$y, family = family))
      list(lambda = fit$lambda, coefficients = rbind(fit$intercept, as.matrix(fit$beta)))
    }
  }
  peers
}

# Finds the fastest of the peers, and times it beside `ours(lambda)` on its values of lambda.
# Returns the ratio.
against_fastest <- function(job, ours, peers, target, error = function(fit) NA) {
  first <- lapply(peers, measure_once)
  best <- which.min(vapply(first, `[[`, 1, "seconds"))
  lambda <- first[[best]]$value$lambda
  found <- take_turns(list(function() ours(lambda)), budget = 1)
  theirs <- if (first[[best]]$seconds > 1) first[best] else take_turns(peers[best], budget = 1)
  found <- lapply(c(found, theirs), function(one) c(one, accuracy = error(one$value)))
  record(job, found[[1]], names(peers)[best], found[[2]], target)
}

time_family <- function(family, designs, target) {
  unlist(Map(names(designs), designs, f = function(design, make) {
    data <- make()
    against_fastest(
      job_name(family, design, data),
      function(lambda) lasso_path(data$x, data$y, family, lambda = lambda),
      family_peers(data, family), target, error_on(data, family)
    )
  }))
}

job_name <- function(model, design, data) {
  sprintf("%s, %s, %d x %d", model, design, nrow(data$x), ncol(data$x))
}
