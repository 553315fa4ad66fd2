#' The parsnip engine
#'
#' With both packages loaded, parsnip's `linear_reg()`, `logistic_reg()`, `multinom_reg()` and
#' `poisson_reg()` have the engine `"interpolasso"`, which takes the place of `"glmnet"`. `penalty`
#' is lambda, and must be given. `mixture` is alpha. Arguments of `set_engine()` go to
#' [lasso_path()], and a `family` there replaces the model's own. Case weights, sparse data,
#' `multi_predict()` and `tidy(penalty =)` work, and every penalty is solved exactly.
#'
#' Classifiers predict the types `"class"` and `"prob"`. Numeric predictions are on the scale of the
#' response.
#'
#' @seealso [caret_lasso()]
#' @examplesIf requireNamespace("parsnip", quietly = TRUE)
#' model <- parsnip::linear_reg(penalty = 0.5, mixture = 1, engine = "interpolasso")
#' fit <- parsnip::fit(model, mpg ~ ., mtcars)
#' predict(fit, mtcars[1:3, ])
#' @name parsnip_engine
NULL

parsnip_families <- c(
  linear_reg = "gaussian", logistic_reg = "binomial", multinom_reg = "multinomial",
  poisson_reg = "poisson"
)

# parsnip's types of prediction in each mode, the default first, with predict()'s `type` for each.
parsnip_types <- list(
  regression = c(numeric = "response"), classification = c(class = "class", prob = "response")
)

register_parsnip_engine <- function(...) {
  for (model in intersect(names(parsnip_families), parsnip::get_from_env("models"))) {
    register_parsnip_model(model, parsnip_families[[model]])
  }
}

register_parsnip_model <- function(model, family) {
  engine <- "interpolasso"
  if (engine %in% parsnip::get_from_env(model)$engine) {
    return(invisible())
  }
  mode <- if (is.null(families[[family]]$classify)) "regression" else "classification"
  register <- function(set, ...) set(model, mode = mode, eng = engine, ...)
  register(parsnip::set_model_engine)
  register(parsnip::set_dependency, pkg = "interpolasso")
  arguments <- c(penalty = "lambda", mixture = "alpha")
  for (name in names(arguments)) {
    parsnip::set_model_arg(
      model, engine, name, arguments[[name]],
      func = list(pkg = "dials", fun = name), has_submodel = name == "penalty"
    )
  }
  register(parsnip::set_fit, value = list(
    interface = "matrix", protect = c("x", "y", "weights"),
    func = c(pkg = "interpolasso", fun = "lasso_path"), defaults = list(family = family)
  ))
  register(parsnip::set_encoding, options = list(
    predictor_indicators = "traditional", compute_intercept = TRUE, remove_intercept = TRUE,
    allow_sparse_x = TRUE
  ))
  types <- parsnip_types[[mode]]
  arguments <- list(object = quote(object$fit), newx = quote(new_data))
  for (type in c(names(types), "raw")) {
    register(parsnip::set_pred, type = type, value = list(
      pre = NULL, post = if (type != "raw") parsnip_predictions, func = c(fun = "predict"),
      args = c(arguments, if (type != "raw") list(type = types[[type]]))
    ))
  }
}

parsnip_predictions <- function(predictions, object) {
  if (length(object$fit$lambda) != 1) {
    abort_input("`penalty` must be one number. For several, use parsnip::multi_predict().")
  }
  parsnip_solution(1, predictions, object)
}

# The numbers, classes or table of probabilities of one solution.
parsnip_solution <- function(at, predictions, object) {
  if (object$spec$mode == "regression") {
    return(unname(predictions[, at]))
  }
  if (is.character(predictions)) {
    return(factor(unname(predictions[, at]), object$lvl))
  }
  class_probabilities(at, predictions, object$fit, object$lvl)
}

#' @rawNamespace S3method(parsnip::multi_predict, "_lasso_path", parsnip_multi_predict)
parsnip_multi_predict <- function(object, new_data, type = NULL, penalty = NULL, ...) {
  check_no_dots(...)
  types <- parsnip_types[[object$spec$mode]]
  type <- check_choice(type %||% names(types), "type", names(types))
  penalty <- sort(penalty %||% object$fit$lambda)
  options <- list(s = penalty, type = types[[type]])
  predictions <- stats::predict(object, new_data, type = "raw", opts = options)
  parts <- lapply(seq_along(penalty), parsnip_solution, predictions, object)
  columns <- if (type == "prob") do.call(rbind, parts) else list(unlist(parts))
  names(columns) <- switch(type,
    numeric = ".pred",
    class = ".pred_class",
    prob = paste0(".pred_", object$lvl)
  )
  n <- nrow(predictions)
  by_row <- lapply(seq_len(n), function(row) {
    as_tidy(c(list(penalty = penalty), lapply(columns, `[`, row + n * (seq_along(penalty) - 1))))
  })
  as_tidy(list(.pred = by_row))
}
