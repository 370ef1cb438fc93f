# Writes reporting.csv, which is simulated, and reporting.json: R's model matrices, fits and sandwich
# covariances for it. Run it from the root of the checkout.
library(survival)
set.seed(1)
n <- 240
site <- sample(24, n, TRUE)
data <- data.frame(
  a = round(rnorm(n, 50, 12), 1), b = round(rlnorm(n, 1, 1.2), 3), c = sample(0:6, n, TRUE),
  g = sample(c("p", "q", "r"), n, TRUE), h = sample(c("no", "yes"), n, TRUE), site = paste0("s", site),
  w = round(runif(n, 0.5, 3), 2), f = sample(3, n, TRUE), trials = sample(5:20, n, TRUE))
eta <- with(data, (a - 50) / 25 + 0.3 * log(b) - 0.5 * (g == "q") + 0.4 * (h == "yes")) + rnorm(24, 0, 0.4)[site]
data$y <- round(eta + rnorm(n, 0, 0.3 + data$c / 6), 3)
data$positive <- signif(rgamma(n, 3, 3 / exp(eta)), 5)
data$binary <- rbinom(n, 1, plogis(eta))
data$count <- rnbinom(n, 4, mu = data$w * exp(eta))
data$successes <- rbinom(n, data$trials, plogis(eta))
data$time <- ceiling(20 * rexp(n, exp(eta))) + 1
data$status <- rbinom(n, 1, 0.75)
data$entry <- floor(runif(n) * data$time / 2)
data$class <- c("k", "l", "m")[max.col(cbind(0, eta, data$c / 3 - 1) - log(matrix(rexp(3 * n), n)))]
write.csv(data, "tests/golden/reporting.csv", row.names = FALSE, quote = FALSE)

json <- function(x) {
  if (is.character(x)) paste0('"', x, '"')
  else if (is.list(x) && is.null(names(x))) paste0("[", paste(sapply(x, json), collapse = ",\n"), "]")
  else if (is.list(x)) paste0("{", paste0('"', names(x), '":', sapply(x, json), collapse = ",\n"), "}")
  else paste0("[", paste(signif(x, 11), collapse = ","), "]")
}

# The first rows of each model matrix, without the intercept, and a row outside the fitted range.
outside <- transform(data[1:2, ], a = c(-20, 140), b = c(1e-3, 900))
matrices <- lapply(c(
  "y ~ a + g + h", "y ~ log(b) + sqrt(a) + log1p(c)", "y ~ poly(a, 4)", "y ~ ns(b, 1)", "y ~ ns(a, 2)",
  "y ~ ns(b, 5)", "y ~ ns(log(b), 3) + poly(sqrt(b), 2):h", "y ~ a * g", "y ~ g * h", "y ~ g:log(b)",
  "y ~ g + g:log(b)", "y ~ g + h:g", "y ~ (a + g + h)^2 - a:h", "y ~ a * g * h", "y ~ factor(c) * h",
  "y ~ a:b + a:g"
), function(text) {
  ns <- splines::ns
  frame <- model.frame(as.formula(text), data)
  extra <- subset(outside, a > 0 | !grepl("sqrt\\(a", text))
  rows <- rbind(data[1:6, ], extra)
  design <- terms(frame)
  matrix <- model.matrix(design, model.frame(design, rows, xlev = .getXlevels(design, frame)))[, -1, drop = FALSE]
  list(formula = gsub("ns(", "spline(", text, fixed = TRUE), a = rows$a, b = rows$b,
    rows = c(0:5, as.integer(rownames(extra)) - 1), columns = unname(lapply(asplit(matrix, 2), as.numeric)))
})

tight <- glm.control(1e-14, 200)
errors <- function(covariance) sqrt(diag(covariance))
# Refits the last weighted least-squares step without each cluster. With equal weights this is
# sandwich's vcovCL of the type HC3, whose leverage correction differs for unequal weights.
jackknifeClusters <- function(fit) {
  x <- model.matrix(fit)
  w <- if (inherits(fit, "glm")) weights(fit, "working") else if (is.null(weights(fit))) rep(1, n) else weights(fit)
  r <- residuals(fit, "working")
  changes <- sapply(unique(data$site), function(s) with(list(k = data$site != s), lm.wfit(x[k, ], r[k], w[k])$coefficients))
  if (all(w == 1)) stopifnot(all.equal(tcrossprod(changes), sandwich::vcovCL(fit, cluster = data$site, type = "HC3")))
  tcrossprod(changes)
}
describe <- function(fit) list(
  coefficients = coef(fit), classical = errors(vcov(fit)), pValues = coef(summary(fit))[, 4],
  rows = errors(sandwich::vcovHC(fit, "HC3")),
  clusters = errors(jackknifeClusters(fit)), deviance = deviance(fit))
model <- function(response) as.formula(paste(response, "~ a + log(b) + g * h"))
fitGlm <- function(response, family) describe(glm(model(response), family, data, control = tight))
fitCox <- function(response, extra = "", ...) {
  formula <- as.formula(paste(response, "~ a + log(b) + g * h", extra))
  control <- coxph.control(1e-12, toler.chol = 1e-13)
  fit <- coxph(formula, data, control = control, ...)
  list(coefficients = coef(fit), classical = errors(vcov(fit)), pValues = coef(summary(fit))[, 5],
    rows = errors(crossprod(residuals(fit, "dfbeta"))),
    clusters = errors(crossprod(residuals(fit, "dfbeta", collapse = data$site))))
}
negativeBinomial <- MASS::glm.nb(count ~ a + log(b) + g * h + offset(log(w)), data, control = glm.control(1e-12, 200))
multinomial <- nnet::multinom(model("class"), data, reltol = 1e-16, maxit = 1e4, trace = FALSE, Hess = TRUE)
curved <- lm(y ~ splines::ns(a, 4) + g, data)
quartiles <- transform(data[c(1, 1), ], a = quantile(data$a, c(0.25, 0.75)))
contrast <- diff(model.matrix(terms(curved), model.frame(terms(curved), quartiles, xlev = curved$xlevels)))
ordinary <- lm(model("y"), data)

writeLines(json(list(
  matrices = matrices,
  fits = list(
    gaussian = describe(ordinary), weighted = describe(lm(model("y"), data, weights = w)),
    logResponse = describe(lm(model("log(positive)"), data)),
    logit = fitGlm("binary", binomial()), probit = fitGlm("binary", binomial("probit")),
    cloglog = fitGlm("binary", binomial("cloglog")), trials = fitGlm("cbind(successes, trials - successes)", binomial()),
    poisson = describe(glm(count ~ a + log(b) + g * h + offset(log(w)), poisson, data, control = tight)),
    gamma = fitGlm("positive", Gamma("log")), negativeBinomial = c(describe(negativeBinomial), theta = negativeBinomial$theta),
    cox = fitCox("Surv(time, status)"), breslow = fitCox("Surv(time, status)", ties = "breslow"),
    startStop = fitCox("Surv(entry, time, status)", "+ strata(f)"),
    multinomial = list(coefficients = t(coef(multinomial)), classical = errors(vcov(multinomial)), deviance = deviance(multinomial))),
  limits = list(lower = confint(ordinary, level = 0.9)[, 1], upper = confint(ordinary, level = 0.9)[, 2]),
  curve = list(quartiles = quartiles$a, estimate = contrast %*% coef(curved),
    standardError = sqrt(contrast %*% vcov(curved) %*% t(contrast)), pValues = drop1(curved, test = "F")[-1, 6])
)), "tests/golden/reporting.json")
