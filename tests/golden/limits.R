# Writes limits.json: glmnet's solutions with limits and on sparse matrices, at a tight threshold.
# Run it from the root of the checkout.
json <- function(x) {
  if (is.list(x)) paste0("{", paste0('"', names(x), '":', sapply(x, json), collapse = ",\n"), "}")
  else paste0("[", paste(signif(x, 11), collapse = ","), "]")
}
solve <- function(x, y, family, ...) {
  fit <- glmnet::glmnet(x, y, family, lambda = c(0.1, 0.03, 0.01), control = list(thresh = 1e-20, maxit = 1e8), ...)
  as.numeric(as.matrix(coef(fit)))
}

# The same formulas are in tests/api/limits.test.js.
rows <- 0:119
x <- outer(rows, 0:29, function(i, j) ifelse((i * i + 3 * i * j + j * j * j) %% 11 < 2, 1 + (i + 2 * j) %% 3, 0))
eta <- as.numeric(x[, 1:4] %*% c(0.8, -0.7, 0.5, -0.4)) + sin(1.7 * rows)
responses <- list(gaussian = eta, binomial = as.numeric(eta + cos(2.3 * rows) > 0), poisson = floor(exp(eta / 2)))
sparse <- Matrix::Matrix(x, sparse = TRUE)

writeLines(json(sapply(names(responses), simplify = FALSE, function(family) {
  y <- responses[[family]]
  list(
    sparse = solve(sparse, y, family, alpha = 0.9),
    nonNegative = solve(sparse, y, family, alpha = 0.9, lower.limits = 0),
    box = solve(x, y, family, alpha = 0.9, lower.limits = -0.1, upper.limits = rep(c(0.2, Inf), 15))
  )
})), "tests/golden/limits.json")
