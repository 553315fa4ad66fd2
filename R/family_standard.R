# Recognises R's own family objects, which run in C++. One is stored as a "recipe": a list of its
# `family`, `link` and `variance`, and of the `power` or `theta` that those need.

standard_variances <- c(
  gaussian = "constant", binomial = "mu(1-mu)", quasibinomial = "mu(1-mu)", poisson = "mu",
  quasipoisson = "mu", Gamma = "mu^2", inverse.gaussian = "mu^3"
)
standard_families <- c(names(standard_variances), "quasi")

# NULL unless the object's functions are those that its names promise.
standard_recipe <- function(object) {
  recipe <- claimed_recipe(object)
  reference <- tryCatch(from_recipe(recipe), error = function(error) NULL)
  if (is.null(reference)) {
    return(NULL)
  }
  # Functions with one body can still differ in the parameter that they enclose.
  is_same <- function(name) {
    own <- object[[name]]
    other <- reference[[name]]
    parameters <- if (is.function(other)) intersect(c("lambda", ".Theta"), all.vars(body(other)))
    identical(own, other, ignore.environment = TRUE) &&
      identical(lapply(parameters, enclosed, own), lapply(parameters, enclosed, other))
  }
  parts <- c(
    "linkfun", "linkinv", "mu.eta", "valideta", "variance", "dev.resids", "validmu", "initialize"
  )
  if (all(vapply(parts, is_same, NA))) recipe
}

enclosed <- function(name, closure) {
  if (!is.primitive(closure)) get0(name, environment(closure), mode = "numeric")
}

claimed_recipe <- function(object) {
  recipe <- list(family = object$family, link = object$link)
  if (startsWith(recipe$link, "mu^")) {
    recipe$link <- "power"
    recipe$power <- enclosed("lambda", object$linkinv)
  }
  if (startsWith(recipe$family, "Negative Binomial")) {
    recipe$family <- "negative.binomial"
    return(c(recipe, list(variance = "mu+mu^2/theta", theta = enclosed(".Theta", object$variance))))
  }
  c(recipe, list(variance = object[["varfun"]] %||% unname(standard_variances[recipe$family])))
}

recipe_link <- function(recipe) {
  if (recipe$link == "power") stats::power(recipe$power) else stats::make.link(recipe$link)
}

# These functions read their arguments unevaluated, so the link is passed by a name.
from_recipe <- function(recipe) {
  link <- recipe_link(recipe)
  if (recipe$family == "negative.binomial") {
    return(MASS::negative.binomial(recipe$theta, link))
  }
  if (recipe$family == "quasi") {
    return(do.call(stats::quasi, list(quote(link), recipe$variance)))
  }
  if (recipe$family %in% standard_families) getExportedValue("stats", recipe$family)(link)
}

# The canonical links have faster losses of their own.
recipe_spec <- function(recipe) {
  canonical <- c(
    "constant identity" = "squared", "mu(1-mu) logit" = "logistic", "mu log" = "poisson"
  )
  loss <- unname(canonical[paste(recipe$variance, recipe$link)])
  if (is.na(loss)) c(list(loss = "glm"), recipe[-1]) else list(loss = loss)
}
