# What all fits share. A fit is a list with `a0` and `beta` on the data's own scale: a number and a
# vector for a single fit, or a vector and a matrix (dense or dgCMatrix) for a path. It inherits
# every method, given fit_overview() and, for a path, solve_at(). The Lasso's other shapes are in
# lasso_shapes.R.

# `class` starts with the name of the fitting function, and has "interpolasso_path" for a path.
# `input` is from fit_input(), or for a fit without data list(n, intercept, layout).
new_fit <- function(fields, class, input, call, standardize, keep_data = TRUE) {
  call <- input$call %||% call
  call[[1]] <- as.name(class[1])
  if (is.numeric(fields$beta)) fields$beta <- name_beta(fields$beta, input$layout)
  streamed <- from_stream(input)
  # The stand-in rows are centred, so the solver's intercept is not the stream's.
  if (streamed) fields$a0[] <- stream_a0(input$stream, input$intercept, fields$beta)
  source <- if (streamed) stream_fields(input, keep_data) else row_fields(input, keep_data)
  fit <- c(fields, source, list(
    intercept = input$intercept, standardize = standardize, call = call, layout = input$layout,
    solved_ratio = fields[["dev.ratio"]], format_version = format_version
  ))
  if (!keep_data) fit$spreads <- used_spreads(fit, input)
  `class<-`(fit, c(if (streamed) "stream_fit", class, "interpolasso_fit"))
}

# What a fit knows of its rows.
row_fields <- function(input, keep_data) {
  data <- if (keep_data && !is.null(input$x)) input[c("x", "y", "weights", "offset")]
  if (is.list(data$x)) data$x <- secured(data$x)
  list(
    nobs = input$n, offset = !is.null(input$offset), na.action = input$na.action,
    weightless = sum(input$weights == 0), data = data
  )
}

without_data <- function(fit) {
  fit$spreads <- used_spreads(fit, fit$data)
  fit["data"] <- list(NULL)
  fit
}

# Without the rows, summary() still needs the spread of each column that has a coefficient.
used_spreads <- function(fit, rows) {
  beta <- fit$beta
  used <- if (is.numeric(beta)) seq_len(fit$layout$p) else used_columns(beta)
  list(column = used, value = column_spreads(rows, used))
}

# The columns that are ever nonzero in a sparse `beta`, or in a list of them.
used_columns <- function(beta) {
  unique.default(if (is.list(beta)) unlist(lapply(beta, methods::slot, "i")) else beta@i) + 1L
}

column_spreads <- function(rows, columns) {
  call_core(column_spreads_cpp(rows$x, columns, relative_weights(rows$weights)))
}

# The number of rows that have weight. The oldest fits know it only through their data.
weighted_rows <- function(fit) fit$nobs - (fit[["weightless"]] %||% sum(fit[["data"]]$weights == 0))

# glmnet's measures of fit, from the weighted mean squared residuals of a path and of the null fit.
deviance_fields <- function(mean_square, null, input) {
  weights <- input[["stream"]]$summary$weight %||% input$weights %||% input$n
  list(
    dev.ratio = if (null > 0) 1 - mean_square / null else double(length(mean_square)),
    nulldev = sum(null * weights)
  )
}

name_beta <- function(beta, layout) {
  name <- if (is.matrix(beta)) `rownames<-` else `names<-`
  name(beta, column_names(layout))
}

# A list of the `title`, a data frame `table` with a row for each solution, and any `notes`. The
# first column of a path's table is what `s` means.
fit_overview <- function(fit) UseMethod("fit_overview", check_format(fit))

# list(a0, beta) with a column of beta for each `s`. These are checked to be numbers of at least 0.
solve_at <- function(fit, s) UseMethod("solve_at")

is_path <- function(fit) inherits(fit, "interpolasso_path")

# list(a0, beta, labels), with beta always a matrix that has a column for each solution. With K
# predictors it has pK rows, and a0 is K by L. In Cox's model a0 is 0.
solutions <- function(fit, s = NULL, gamma = 1) {
  gamma <- check_gamma(fit, gamma)
  if (!is_path(fit)) {
    if (!is.null(s)) abort_input("`s` applies to paths, and this fit has only one solution.")
    return(list(a0 = fit$a0, beta = matrix(fit$beta)))
  }
  if (is.null(s)) {
    found <- if (is.vector(fit$a0)) fit[c("a0", "beta")] else path_solutions(stored_path(fit), fit)
    labels <- step_labels(ncol(found$beta))
  } else {
    labels <- names(s) %||% step_labels(length(s), from = 1L)
    s <- check_numbers(s, "s", lower = 0)
    found <- solve_at(fit, s)
  }
  if (gamma < 1) found <- relaxed_solutions(fit, s, found, gamma)
  list(a0 = found$a0, beta = found$beta, labels = labels)
}

step_labels <- function(count, from = 0L) {
  if (length(memo$steps) <= count) memo$steps <- sprintf("s%d", 0:count)
  memo$steps[seq_len(count) + from]
}

# The slots must be valid, since new() takes twice as long to check them as a small fit takes.
sparse_matrix <- function(i, p, x, rows, dimnames = list(NULL, NULL)) {
  if (is.null(memo$sparse)) memo$sparse <- sparseMatrix(1, 1, x = 1)
  result <- memo$sparse
  slots <- list(i = i, p = p, x = x, Dim = c(rows, length(p) - 1L), Dimnames = dimnames)
  for (name in names(slots)) methods::slot(result, name, check = FALSE) <- slots[[name]]
  result
}

# list(x, y, weights, offset). `need` starts the sentence of the error.
fit_data <- function(fit, need) {
  check_format(fit)
  if (isTRUE(fit[["settings"]][["refits"]])) {
    abort_input(need, " needs the whole fit and `gamma = 0`, not its field `relaxed`.")
  }
  data <- fit[["data"]] %||% abort_input(
    need, " needs the fit's data, which a fit from a stream or with `keep.data = FALSE` lacks."
  )
  if (is.list(data$x)) data$x <- as_fitted(data$x)
  data
}

# The fit's own data, in the form that fit_input() returns.
stored_input <- function(fit, need) {
  check_own_coefficients(fit, need)
  as_input(fit_data(fit, need), fit)
}

as_input <- function(data, fit) {
  family <- fit_family(fit)
  c(data, list(
    target = squared_target(family, data$y, data$offset), family = family, n = NROW(data$y),
    p = fit$layout$p, intercept = fit$intercept, layout = fit$layout, na.action = fit$na.action
  ))
}
