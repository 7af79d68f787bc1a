# Writes follow_up.csv, made-up data, and survival_values.csv, what R computes from them at a horizon.
# Run it from this folder: Rscript make_survival_values.R
suppressPackageStartupMessages({library(riskRegression); library(survival); library(prodlim)})
set.seed(11)
n <- 260
a <- round(rnorm(n), 4)
b <- round(0.6 * a + rnorm(n), 1)
times <- cbind(runif(n, 0, 12), rexp(n, 0.13 * exp(0.9 * a)), rexp(n, 0.05))
d <- data.frame(a, b, years = round(apply(times, 1, min), 5), cause = apply(times, 1, which.min) - 1)
d <- transform(d, died = as.integer(cause == 1), whole_years = ceiling(years),
               risk = round(1 - exp(-0.45 * exp(0.7 * a + 0.2 * b)), 6))
write.csv(d, "follow_up.csv", row.names = FALSE, quote = FALSE)

values <- list()
for (status in c("died", "cause")) for (time in c("years", "whole_years")) {
  e <- transform(d, t = d[[time]], s = d[[status]], x = log(-log(1 - risk)))
  keep <- function(name, value) values[[paste(status, time, name)]] <<- unname(value)
  score <- function(models, ...) {
    Score(models, Hist(t, s) ~ 1, e, cause = 1, null.model = FALSE, conservative = FALSE, ...)
  }
  areas <- score(list(a = e$a, b = e$b), times = c(2, 4, 6), metrics = "auc")$AUC
  keep("auc", areas$score[order(model, times)]$AUC)
  keep("auc_se", areas$score[order(model, times)]$se)
  keep("difference_p", areas$contrasts[order(times)]$p)
  keep("brier", score(list(risk = e$risk), times = 4, metrics = "brier")$Brier$score$Brier)

  observed <- function(rows) {
    fit <- survfit(Surv(t, factor(s, 0:2)) ~ 1, e[rows, ])
    summary(fit, times = 4, extend = TRUE)$pstate[, 2]
  }
  lost <- prodlim(Hist(t, s > 0) ~ 1, e, reverse = TRUE)
  keep("median_follow_up", min(lost$time[lost$surv <= 0.5]))
  keep("observed", observed(TRUE))
  keep("observed_by_half", tapply(seq_len(n), e$risk > median(e$risk), observed))
  keep("net_benefit", sapply(c(0.2, 0.4, 0.6), function(p) {
    risk <- observed(e$risk >= p)
    mean(e$risk >= p) * (risk - (1 - risk) * p / (1 - p))
  }))

  if (status == "died") {
    fit <- coxph(Surv(t, s) ~ x, transform(e, s = s * (t <= 4), t = pmin(t, 4 + 1e-6)))
    keep("slope", c(coef(fit), sqrt(vcov(fit))))
  } else {
    # Censorings are moved just after tied events, as in Score's weights.
    e <- transform(e, t = t + 1e-7 * (s == 0), x = qlogis(risk))
    fit <- wglm(Hist(t, s) ~ x, times = 4 + 1e-6, data = e, cause = 1, product.limit = TRUE)
    keep("slope", c(coef(fit)[2], sqrt(crossprod(lava::iid(fit, simplify = TRUE))[2, 2])))
  }
}
rows <- data.frame(name = rep(names(values), lengths(values)), value = sprintf("%.15g", unlist(values)))
write.csv(rows, "survival_values.csv", row.names = FALSE, quote = FALSE)
