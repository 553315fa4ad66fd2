# The binomial and multinomial families. A response is a vector of classes, or a matrix with a
# column of counts or proportions for each class.

# As a family's `read`, with y an n by K matrix of shares.
read_classes <- function(y, n, weights, family) {
  if (NCOL(y) > 1) {
    return(read_class_counts(y, n, weights, family))
  }
  y <- as_labels(y, n)
  is_first <- is.null(family[["classnames"]])
  if (is_first) family$classnames <- used_classes(y)
  count <- length(family$classnames)
  if (family$name == "binomial") check_two_classes(count, y)
  if (is_first && looks_continuous(y, count)) {
    warn_input(
      "`y` looks continuous, but each of its ", count, " values is taken as a class. Use ",
      "`family = \"gaussian\"`, or make `y` a factor if they are classes."
    )
  }
  require_memory(as.double(n) * count, "The response's matrix of classes")
  shares <- matrix(0, n, count)
  shares[cbind(seq_len(n), class_positions(y, family$classnames))] <- 1
  list(y = shares, weights = weights, family = family)
}

looks_continuous <- function(y, count) {
  is.numeric(y) && count > most_numbered_levels && (count > length(y) / 2 || any(y != round(y)))
}

used_classes <- function(y) {
  if (is.numeric(y)) unique(label_text(sort(unique(y)))) else levels(factor(y))
}

# As as.character(), which would write 100000L and 1e5 differently.
label_text <- function(values) {
  if (!is.numeric(values)) {
    return(as.character(values))
  }
  distinct <- unique(as.double(values))
  text <- replace(as.character(distinct), is.nan(distinct), NA)
  whole <- which(distinct == round(distinct) & abs(distinct) <= 2^53)
  # Adding 0 takes the sign off -0.
  text[whole] <- sprintf("%.0f", distinct[whole] + 0)
  text[match(values, distinct)]
}

class_positions <- function(y, classnames) {
  # 0 and 1 stand for FALSE and TRUE, and the reverse.
  if (is.logical(y) && all(classnames %in% 0:1)) y <- as.integer(y)
  if (is.numeric(y) && all(classnames %in% c(FALSE, TRUE)) && all(y %in% 0:1)) y <- y == 1
  distinct <- unique(y)
  at <- match(label_text(distinct), classnames)
  if (anyNA(at)) {
    abort_input("`y` has a class that the fit has not seen: ", quote_some(distinct[is.na(at)]), ".")
  }
  at[match(y, distinct)]
}

read_class_counts <- function(y, n, weights, family) {
  y <- as_row_matrix(y, "y", n)
  if (family$name == "binomial") check_two_classes(ncol(y))
  family$classnames <- family[["classnames"]] %||% filled_names(y)
  c(as_shares(in_class_order(y, family$classnames, "y"), weights, family), list(family = family))
}

# A row's total multiplies its weight. An empty row has none, so any shares will do for it.
as_shares <- function(counts, weights, family) {
  check_range(counts, counts < 0, "at least 0", family)
  counts <- unname(counts)
  trials <- rowSums(counts)
  shares <- counts / trials
  shares[trials == 0, ] <- 1 / ncol(counts)
  list(y = shares, weights = if (any(trials != 1)) (weights %||% 1) * trials else weights)
}

check_two_classes <- function(count, y = NULL) {
  if (count <= 2) {
    return(invisible())
  }
  abort_input(
    "`y` has ", count, " classes, but the binomial family takes two. ",
    if (is.numeric(y) && all(y >= 0 & y <= 1)) {
      "Give proportions as `cbind(1 - y, y)`."
    } else if (looks_continuous(y, count)) {
      "It looks continuous, so use `family = \"gaussian\"`, or cut it into two classes."
    } else {
      "Use `family = \"multinomial\"`."
    }
  )
}

# `shares` has a column for each class.
check_every_class <- function(family, shares) {
  present <- colSums(shares) > 0
  names <- family$classnames
  if (sum(present) < 2) {
    abort_input(
      "`y` has only the class ", quote_some(names[present]), " in the rows that have weight, ",
      "but a fit needs two."
    )
  }
  if (!all(present)) {
    abort_input(
      "`y` has no row with weight in the class ", quote_some(names[!present]),
      ". Fit again without that class."
    )
  }
  family
}

check_both_classes <- function(family, rows) {
  y <- weighted_response(rows)
  check_every_class(family, cbind(1 - y, y))
}

# As in glmnet, the second class is the success.
families$binomial <- define_family(
  "binomial",
  read = function(y, n, weights, family) {
    read <- read_classes(y, n, weights, family)
    read$y <- if (ncol(read$y) == 2) read$y[, 2] else double(n)
    read
  },
  settle = check_both_classes, spec = function(family, rows) list(loss = "logistic"),
  mean = function(eta, family) 1 / (1 + exp(-eta)),
  unit_deviance = function(y, mu, family) 2 * (y_log_ratio(y, mu) + y_log_ratio(1 - y, 1 - mu)),
  variance = function(mu, family) mu * (1 - mu), classify = function(eta, family) 1L + (eta > 0)
)

families$multinomial <- define_family(
  "multinomial", read_classes,
  settle = function(family, rows) check_every_class(family, weighted_response(rows)),
  spec = function(family, rows) list(loss = "multinomial"),
  mean = function(eta, family) {
    by_class <- class_slices(eta)
    largest <- do.call(pmax, by_class)
    odds <- lapply(by_class, function(slice) exp(slice - largest))
    total <- Reduce(`+`, odds)
    for (k in seq_along(odds)) eta[, k, ] <- odds[[k]] / total
    eta
  },
  title = function(family) {
    paste0(
      if (isTRUE(family[["grouped"]])) "grouped ", "multinomial",
      if (!is.null(family[["classnames"]])) paste(", with", length(family$classnames), "classes")
    )
  },
  variance = function(mu, family) mu * (1 - mu),
  classify = function(eta, family) {
    best <- max.col(do.call(cbind, class_slices(eta)), ties.method = "first")
    array(best, dim(eta)[-2], dimnames(eta)[-2])
  },
  several = TRUE
)

# For each class, its part of an n by K by L array as a vector.
class_slices <- function(eta) lapply(seq_len(ncol(eta)), function(k) c(eta[, k, ]))

# Whether a column's coefficients in all the predictors enter together.
joins_predictors <- function(family) family$name == "mgaussian" || isTRUE(family[["grouped"]])
