# Five-fold cross-validation of glmnet's families against cv.glmnet, with the same folds.

families <- c("binomial", "poisson", "multinomial", "mgaussian")
chosen <- c("wide", "tall", "wide, correlated", "tall, sparse", "expression")
ratios <- unlist(lapply(families, function(family) {
  designs <- family_designs(family)[chosen]
  Map(names(designs), designs, f = function(design, make) {
    data <- make()
    folds <- sample(rep_len(1:5, nrow(data$x)))
    validate <- function(validator, ...) {
      suppressWarnings(validator(data$x, data$y, family = family, foldid = folds, ...))
    }
    against_fastest(
      job_name(family, design, data), function(lambda) validate(cv_lasso, lambda = lambda),
      list(glmnet = function() validate(glmnet::cv.glmnet)), 2
    )
  })
}))
print_table()
print_mean(ratios)
