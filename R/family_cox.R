# Cox's model. Its y has the columns start, stop, status and stratum. The last is a position among
# the family's `strata`, which are NULL in a fit that has none.

read_survival <- function(y, n, weights, family) {
  labels <- attr(y, "strata")
  times <- as_row_matrix(survival_columns(y), "y", n)
  if (ncol(times) == 2) times <- cbind(-Inf, times)
  check_range(times[, 3], !times[, 3] %in% 0:1, "0 or 1 in its status", family)
  early <- which(times[, 2] <= times[, 1])
  if (length(early) > 0) abort_input("Row ", early[1], " of `y` does not stop after it starts.")

  if (!is.null(family[["stratified"]])) {
    check_same_strata(family$stratified, !is.null(labels))
  }
  family$stratified <- !is.null(labels)
  stratum <- 1
  if (family$stratified) {
    labels <- one_per_row(labels, "strata", n)
    text <- label_text(labels)
    if (anyNA(text)) refuse_value(NA, "strata", which(is.na(text))[1])
    # A stratum has no parameter, so later rows may bring new ones.
    family$strata <- union(family[["strata"]], used_classes(labels))
    stratum <- match(text, family$strata)
  }
  list(y = unname(cbind(times, stratum)), weights = weights, family = family)
}

check_same_strata <- function(fitted, given) {
  if (fitted && !given) {
    abort_input("The fit has strata, but the new `y` has none. Use glmnet::stratifySurv().")
  }
  if (given && !fitted) abort_input("The new `y` has strata, but the fit has none.")
}

# The time and status, or the start, stop and status.
survival_columns <- function(y) {
  if (inherits(y, "Surv")) {
    if (!attr(y, "type") %in% c("right", "counting")) {
      abort_input(
        "`y` must be `Surv(time, status)` or `Surv(start, stop, status)` with one kind of event, ",
        "but it has the type \"", attr(y, "type"), "\"."
      )
    }
    return(matrix(unclass(y), nrow(y)))
  }
  for (names in list(c("start", "stop", "status"), c("time", "status"))) {
    if (all(names %in% colnames(y))) {
      return(y[, names, drop = FALSE])
    }
  }
  abort_input(
    "For the Cox family `y` must come from survival::Surv(), or be a matrix with the columns ",
    "`time` and `status`, but it is ", describe(y), "."
  )
}

refuse_survival <- function(y) {
  if (inherits(y, "Surv")) {
    abort_input("`y` holds survival times, which need lasso_path() with `family = \"cox\"`.")
  }
  if (!is.null(attr(y, "strata"))) abort_input("`strata()` needs `family = \"cox\"`.")
}

# Subtracting two dates in years leaves about this share of a day as error.
tied_share <- 1e-10

# The rows' y, in which times that differ only by rounding are equal. A gap counts against its own
# times, since the fit must depend neither on their unit nor on the longest of them. A fit stores
# the times as given, since the rule depends on which rows it has.
with_near_ties <- function(rows) {
  y <- rows$y
  counted <- which(weights_of(rows) > 0)
  times <- y[counted, 1:2]
  finite <- is.finite(times)
  distinct <- sort(unique(times[finite]))
  # Rounding can leave a trace of 0 too, which has no size of its own.
  size <- replace(abs(distinct), distinct == 0, stats::median(abs(distinct)) / 100)
  is_apart <- diff(distinct) > tied_share * pmax(size[-1], size[-length(size)])
  if (all(is_apart)) {
    return(y)
  }
  earliest <- distinct[c(TRUE, is_apart)]
  times[finite] <- earliest[findInterval(times[finite], earliest)]
  y[counted, 1:2] <- times
  empty <- which(y[, 1] == y[, 2])
  if (length(empty) > 0) {
    abort_input("Row ", empty[1], " of `y` starts and stops at times that differ only by rounding.")
  }
  y
}

cox_ties <- function(family) family[["ties"]] %||% "efron"

families$cox <- define_family(
  "cox", read_survival,
  settle = function(family, rows) {
    if (!any(weighted_response(rows)[, 3] == 1)) {
      abort_input("`y` has no events in the rows that have weight, so there is nothing to fit.")
    }
    family
  },
  spec = function(family, rows) list(loss = "cox", ties = cox_ties(family)),
  mean = function(eta, family) exp(eta),
  title = function(family) {
    if (is.null(family[["stratified"]])) {
      return("Cox")
    }
    count <- length(family[["strata"]])
    paste0(
      "Cox, with ", c(efron = "Efron", breslow = "Breslow")[[cox_ties(family)]], "'s rule for ties",
      if (count > 1) paste(" and", count, "strata")
    )
  },
  has_intercept = FALSE, core_y = with_near_ties
)
