#' The parsnip engine
#'
#' With both packages loaded, `parsnip::linear_reg()` has the engine `"interpolasso"`, which takes
#' the place of `"glmnet"`. `penalty` is lambda, and must be given. `mixture` is alpha. Arguments of
#' `set_engine()` go to [lasso_path()]. Case weights, sparse data, `multi_predict()` and
#' `tidy(penalty =)` work, and every penalty is solved exactly.
#'
#' @seealso [caret_lasso()]
#' @examplesIf requireNamespace("parsnip", quietly = TRUE)
#' model <- parsnip::linear_reg(penalty = 0.5, mixture = 1, engine = "interpolasso")
#' fit <- parsnip::fit(model, mpg ~ ., mtcars)
#' predict(fit, mtcars[1:3, ])
#' @name parsnip_engine
NULL

register_parsnip_engine <- function(...) {
  engine <- "interpolasso"
  if (engine %in% parsnip::get_from_env("linear_reg")$engine) {
    return(invisible())
  }
  register <- function(set, ...) set("linear_reg", mode = "regression", eng = engine, ...)
  register(parsnip::set_model_engine)
  register(parsnip::set_dependency, pkg = "interpolasso")
  arguments <- c(penalty = "lambda", mixture = "alpha")
  for (name in names(arguments)) {
    parsnip::set_model_arg(
      "linear_reg", engine, name, arguments[[name]],
      func = list(pkg = "dials", fun = name), has_submodel = name == "penalty"
    )
  }
  register(parsnip::set_fit, value = list(
    interface = "matrix", protect = c("x", "y", "weights"),
    func = c(pkg = "interpolasso", fun = "lasso_path"), defaults = list()
  ))
  register(parsnip::set_encoding, options = list(
    predictor_indicators = "traditional", compute_intercept = TRUE, remove_intercept = TRUE,
    allow_sparse_x = TRUE
  ))
  for (type in c("numeric", "raw")) {
    register(parsnip::set_pred, type = type, value = list(
      pre = NULL, post = if (type == "numeric") parsnip_predictions, func = c(fun = "predict"),
      args = list(object = quote(object$fit), newx = quote(new_data))
    ))
  }
}

parsnip_predictions <- function(predictions, object) {
  if (ncol(predictions) != 1) {
    abort_input("`penalty` must be one number. For several, use parsnip::multi_predict().")
  }
  as.vector(predictions)
}

#' @rawNamespace S3method(parsnip::multi_predict, "_lasso_path", parsnip_multi_predict)
parsnip_multi_predict <- function(object, new_data, type = NULL, penalty = NULL, ...) {
  check_no_dots(...)
  check_choice(type %||% "numeric", "type", "numeric")
  penalty <- sort(penalty %||% object$fit$lambda)
  predictions <- stats::predict(object, new_data, type = "raw", opts = list(s = penalty))
  by_row <- lapply(seq_len(nrow(predictions)), function(row) {
    as_tidy(list(penalty = penalty, .pred = predictions[row, ]))
  })
  as_tidy(list(.pred = by_row))
}
