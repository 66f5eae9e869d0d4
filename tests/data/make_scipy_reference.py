"""Prints scipy_reference.json: SciPy's answers for seeded data, which rank_tests_test.cpp checks ours against."""

import json

import numpy as np
import scipy
from scipy import stats

random = np.random.default_rng(5)
rows = []
for a, b, digits in [(4, 4, 9), (6, 9, 9), (10, 10, 9), (25, 25, 9), (40, 35, 9), (7, 7, 1), (5, 9, 0), (60, 45, 1)]:
    old, new = random.normal(10, 1, a).round(digits), random.normal(10.7, 1, b).round(digits)
    has_ties = len({*old, *new}) < a + b
    method = "exact" if a + b <= 50 else "asymptotic"

    def p_of(x, y):
        return stats.mannwhitneyu(x, y, method=method).pvalue

    row = {"old": old.tolist(), "new": new.tolist(), "p": p_of(old, new)}
    if has_ties and method == "exact":
        row["p"] = stats.permutation_test((old, new), lambda x, y: stats.rankdata([*x, *y])[:a].sum()).pvalue
    if not has_ties:
        # The shifts that the test does not reject.
        shifts = np.sort(np.subtract.outer(new, old).ravel())
        kept = [i for i in range(a * b - 1) if p_of(old, new - shifts[i : i + 2].mean()) > 0.05]
        row["interval"] = [shifts[kept[0]], shifts[kept[-1] + 1]]
    rows.append(row)

signs = [[above, n, stats.binomtest(above, n).pvalue] for n in (1, 6, 13, 50, 1000) for above in (0, n // 3, n // 2, n)]
ranks = [
    [n, alpha, int((2 * stats.binom.cdf(np.arange(n), n, 0.5) <= alpha).sum()) - 1]
    for n in (1, 5, 6, 8, 9, 10, 20, 31, 100, 1024, 99_999)
    for alpha in (0.05, 0.05 / 7)
]
print(json.dumps({"scipy": scipy.__version__, "rank_sum": rows, "sign": signs, "median_rank": ranks}))
