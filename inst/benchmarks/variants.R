# Family objects, relaxed fits, Huber's loss and groups, each against its own peers.

stopifnot(available("hqreg", "grpreg", "adelie"))
for_designs <- function(kind, names, run) {
  designs <- family_designs(kind)[names]
  for (name in names) run(name, designs[[name]]())
}

objects <- list(binomial = stats::binomial("probit"), positive = stats::Gamma("log"))
for (kind in names(objects)) {
  family <- objects[[kind]]
  for_designs(kind, c("wide", "tall"), function(design, data) {
    against_fastest(
      job_name(paste0(family$family, "(", family$link, ")"), design, data),
      function(lambda) lasso_path(data$x, data$y, family, lambda = lambda),
      list(glmnet = function() suppressWarnings(glmnet::glmnet(data$x, data$y, family))), 10,
      error_on(data, family)
    )
  })
}

for (family in c("gaussian", "binomial")) {
  for_designs(family, c("wide", "tall"), function(design, data) {
    # glmnet evaluates its call again elsewhere, so the family must be there as a value.
    call <- bquote(glmnet::glmnet(data$x, data$y, family = .(family), relax = TRUE))
    relaxed <- function() suppressWarnings(eval(call))
    against_fastest(
      job_name(paste("relaxed", family), design, data),
      function(lambda) lasso_path(data$x, data$y, family, lambda = lambda, relax = TRUE),
      list(glmnet = relaxed), 10, error_on(data, family)
    )
  })
}

# At hqreg's default k, and at ours. It divides the loss by k.
for_designs("heavy", c("wide", "tall", "genotypes"), function(design, data) {
  thresholds <- c("IQR / 10" = stats::IQR(data$y) / 10, "1.345 mad" = 1.345 * stats::mad(data$y))
  for (name in names(thresholds)) {
    k <- thresholds[[name]]
    hqreg <- function() {
      fit <- hqreg::hqreg(data$x, data$y, gamma = k)
      list(lambda = k * fit$lambda, coefficients = fit$beta)
    }
    against_fastest(
      job_name(paste("Huber at", name), design, data),
      function(lambda) lasso_path(data$x, data$y, huber_family(k), lambda = lambda),
      list(hqreg = hqreg), 3, error_on(data, huber_family(k))
    )
  }
})

# grpreg makes each group orthonormal first, so its accuracy is on another problem.
for (family in c("gaussian", "binomial")) {
  for_designs(family, c("wide", "tall", "wide, correlated"), function(design, data) {
    group <- ceiling(seq_len(ncol(data$x)) / 5)
    peers <- list(
      adelie = function() adelie_path(data, family, groups = which(!duplicated(group))),
      grpreg = function() {
        fit <- suppressWarnings(grpreg::grpreg(data$x, data$y, group, family = family))
        list(lambda = fit$lambda)
      }
    )
    against_fastest(
      job_name(paste(family, "in groups of 5"), design, data),
      function(lambda) lasso_path(data$x, data$y, family, lambda = lambda, group = group),
      peers, 2, error_on(data, family, group = group)
    )
  })
}
