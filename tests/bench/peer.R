# The peers' side of the benchmarks. peer.js calls one of these functions by name.

# The minimum duration of several runs, in milliseconds, by the rule of measure.js.
measure_min_time <- function(action) {
  times <- c()
  while (length(times) < 1 || (sum(times) < 1500 && length(times) < 30) || (sum(times) < 5000 && length(times) < 3)) {
    start <- Sys.time()
    action()
    times <- c(times, 1000 * as.numeric(Sys.time() - start, units = "secs"))
  }
  min(times)
}

glmnet_path <- function(x, y, family, threshold = 1e-7, l1Ratio = 1, link = NULL) {
  if (!is.null(link)) family <- binomial(link)
  x <- matrix(x, length(y))
  fit <- NULL
  time <- measure_min_time(function() fit <<- glmnet::glmnet(x, y, family, alpha = l1Ratio, control = list(thresh = threshold, maxit = 1e7)))
  list(time = time, lambda = fit$lambda, intercept = fit$a0, beta = as.matrix(fit$beta))
}

glmnet_cv <- function(x, y, family) {
  x <- matrix(x, length(y))
  list(time = measure_min_time(function() glmnet::cv.glmnet(x, y, family = family)))
}

to_sparse <- function(values, rowIndices, columnPointers, y) {
  Matrix::sparseMatrix(i = rowIndices, p = columnPointers, x = values, dims = c(length(y), length(columnPointers) - 1), index1 = FALSE)
}

# The coefficients are those at the last lambda.
glmnet_sparse_path <- function(values, rowIndices, columnPointers, y, family, threshold = 1e-7) {
  x <- to_sparse(values, rowIndices, columnPointers, y)
  fit <- NULL
  time <- measure_min_time(function() fit <<- glmnet::glmnet(x, y, family, control = list(thresh = threshold, maxit = 1e7)))
  last <- length(fit$lambda)
  list(time = time, lambda = fit$lambda, intercept = fit$a0[last], beta = fit$beta[, last], passes = fit$npasses)
}

glmnet_sparse_cv <- function(values, rowIndices, columnPointers, y, family) {
  x <- to_sparse(values, rowIndices, columnPointers, y)
  list(time = measure_min_time(function() glmnet::cv.glmnet(x, y, family = family)))
}

# Each of several data sets of one shape gives its coefficients at the minimum cross-validation error.
glmnet_cv_models <- function(x, y, family, sets, offset = NULL) {
  x <- array(x, c(length(y) / sets, length(x) / length(y), sets))
  y <- matrix(y, ncol = sets)
  if (!is.null(offset)) offset <- matrix(offset, ncol = sets)
  set.seed(1)
  fit <- function(i) as.numeric(coef(glmnet::cv.glmnet(x[, , i], y[, i], family = family, offset = offset[, i], grouped = nrow(y) >= 30), s = "lambda.min"))
  list(coefficients = sapply(seq_len(sets), fit))
}

# Calls glmnet or cv.glmnet with the response and the options that correspond to riata's family.
call_glmnet <- function(fit, x, y, family, status = NULL, start = NULL, trials = NULL, theta = NULL) {
  switch(family,
    cox = fit(x, if (is.null(start)) survival::Surv(y, status) else survival::Surv(start, y, status), family = "cox", cox.ties = "efron"),
    multinomial = fit(x, y, family = "multinomial", type.multinomial = "grouped"),
    binomial = fit(x, cbind(trials - y, y), family = "binomial"),
    gamma = fit(x, y, family = Gamma("log")),
    negativeBinomial = fit(x, y, family = MASS::negative.binomial(theta)))
}

# The minimum processor time of up to 5 runs, in milliseconds.
measure_cpu_time <- function(action) {
  times <- c()
  while (length(times) < 5 && sum(times) < 1500) times <- c(times, 1000 * sum(system.time(action())[1:2]))
  min(times)
}

glmnet_family_times <- function(x, y, ...) {
  x <- matrix(x, length(y))
  fit <- call_glmnet(glmnet::glmnet, x, y, ...)
  set.seed(1)
  list(lambda = fit$lambda, path = measure_cpu_time(function() call_glmnet(glmnet::glmnet, x, y, ...)),
    cv = measure_cpu_time(function() call_glmnet(glmnet::cv.glmnet, x, y, ...)))
}

# For each of several data sets of one shape, 1 for each column that cv.glmnet's minimum selects.
glmnet_family_models <- function(x, y, family, sets, status = NULL, trials = NULL, theta = NULL) {
  n <- length(y) / sets
  x <- array(x, c(n, length(x) / length(y), sets))
  set.seed(1)
  select <- function(i) {
    rows <- (i - 1) * n + seq_len(n)
    fit <- call_glmnet(glmnet::cv.glmnet, x[, , i], y[rows], family, status[rows], NULL, trials[rows], theta)
    coefficients <- coef(fit, s = "lambda.min")
    tail(as.numeric(if (is.list(coefficients)) coefficients[[1]] else coefficients), ncol(x)) != 0
  }
  list(selected = sapply(seq_len(sets), select))
}

glmnet_bootstrap <- function(x, y, replicates) {
  x <- matrix(x, length(y))
  n <- length(y)
  replicate_once <- function() {
    rows <- sample(n, replace = TRUE)
    fit <- glmnet::glmnet(x[rows, ], y[rows], "binomial")
    sapply(c(2, log(n)), function(penalty) fit$beta[, which.min(deviance(fit) + penalty * fit$df)] != 0)
  }
  list(time = measure_min_time(function() replicate(replicates, replicate_once())))
}

# Every model, or with `proposals` that many steps of the sampler.
bms_time <- function(x, y, proposals = NULL) {
  data <- cbind(y, matrix(x, length(y)))
  colnames(data) <- paste0("v", seq_len(ncol(data)))
  method <- if (is.null(proposals)) "enumerate" else "bd"
  list(time = measure_min_time(function() BMS::bms(data, burn = 0, iter = if (is.null(proposals)) NA else proposals, nmodel = 100, mcmc = method, g = "UIP", mprior = "random", user.int = FALSE)))
}

fread_time <- function(path, decimal) {
  list(time = measure_min_time(function() data.table::fread(path, dec = decimal, nThread = 1)))
}

arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[2])
files <- list.files()
inputs <- lapply(files, function(file) {
  if (endsWith(file, ".txt")) readLines(file) else readBin(file, "double", file.size(file) / 8)
})
names(inputs) <- tools::file_path_sans_ext(files)
outputs <- do.call(arguments[1], inputs)
for (name in names(outputs)) writeBin(as.double(outputs[[name]]), paste0(name, ".out"))
writeLines(names(outputs), "outputs")
