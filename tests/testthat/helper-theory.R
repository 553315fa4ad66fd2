# The largest relative error, or absolute where the truth is 0.
relative_error <- function(value, truth) {
  value <- unlist(value)
  truth <- unlist(truth)
  max(abs(value - truth) / ifelse(truth == 0, 1, abs(truth)))
}

# State evolution from its definition, by quadrature and nested root finding.
quadrature_moments <- function(prior, tau, alpha) {
  soft <- function(u) sign(u) * pmax(abs(u) - alpha, 0)
  parts <- mapply(prior$mean / tau, prior$sd / tau, FUN = function(mean, sd) {
    width <- sqrt(1 + sd^2)
    # Given U = u, the signal is normal with this mean and variance.
    signal <- function(u) mean + sd^2 / width^2 * (u - mean)
    error <- function(u) ((soft(u) - signal(u))^2 + sd^2 / width^2) * dnorm(u, mean, width)
    cuts <- sort(c(-alpha, alpha, mean + c(-12, 0, 12) * width))
    pieces <- mapply(cuts[-5], cuts[-1], FUN = function(from, to) {
      integrate(error, from, to, rel.tol = 1e-12, abs.tol = 1e-15)$value
    })
    c(sum(pieces), pnorm(-alpha, mean, width) + pnorm(alpha, mean, width, lower.tail = FALSE))
  })
  setNames(as.list(parts %*% prior$prob), c("error", "support"))
}

quadrature_fixed_point <- function(prior, delta, sigma, lambda) {
  support <- function(tau, alpha) {
    width <- sqrt(tau^2 + prior$sd^2)
    tail <- function(mean) pnorm(-alpha * tau, mean, width)
    sum(prior$prob * (tail(prior$mean) + tail(-prior$mean)))
  }
  alpha_for <- function(tau) {
    gap <- function(alpha) 1 - support(tau, alpha) / delta - lambda / (alpha * tau)
    uniroot(gap, c(1e-9, 1e4), tol = 1e-14)$root
  }
  gap <- function(tau) {
    1 - sigma^2 / tau^2 - quadrature_moments(prior, tau, alpha_for(tau))$error / delta
  }
  tau <- uniroot(gap, c(max(sigma, 0.02), 50), tol = 1e-13)$root
  alpha <- alpha_for(tau)
  c(alpha = alpha, risk = tau^2, support = support(tau, alpha))
}
