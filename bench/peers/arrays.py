"""Times one Python peer on a file of doubles, and prints the result and the CPU time of each call as JSON."""
import json
import sys
import time

import numpy as np
import scipy
import statsmodels
from scipy.optimize import minimize_scalar
from scipy.stats import bootstrap
from statsmodels.robust.norms import HuberT, estimate_location

task = json.loads(sys.argv[1])
values = np.fromfile(task["path"])
scale = task["scale"]
buffer = np.empty_like(values)


def compute_ucsd_risk(h):
    return np.mean(1 - np.exp(-((values - h) ** 2) / scale**2))


def compute_ucsd_risk_in_place(h):
    np.subtract(values, h, out=buffer)
    np.square(buffer, out=buffer)
    np.multiply(buffer, -1 / scale**2, out=buffer)
    return 1 - np.exp(buffer, out=buffer).mean()


def minimize_by_brent(compute_risk):
    start = np.median(values)
    solution = minimize_scalar(compute_risk, bracket=(start, start + scale), method="brent")
    return {"minimizer": solution.x, "risk": solution.fun}


def compute_interval(statistic):
    # The default, BCa, adds a jackknife that is quadratic in the sample size.
    solution = bootstrap((values,), statistic, n_resamples=2000, batch=20, method="percentile", rng=1)
    return {"interval": solution.confidence_interval._asdict()}


SCIPY = f"SciPy {scipy.__version__}"
PEERS = {
    "median": (f"NumPy {np.__version__}, median", lambda: {"minimizer": np.median(values)}),
    "huber": (
        f"statsmodels {statsmodels.__version__}, estimate_location",
        lambda: {"minimizer": float(estimate_location(values, scale, norm=HuberT(t=1)))},
    ),
    "brent": (f"{SCIPY}, Brent from the median", lambda: minimize_by_brent(compute_ucsd_risk)),
    "brent-in-place": (f"{SCIPY}, Brent with an in-place objective", lambda: minimize_by_brent(compute_ucsd_risk_in_place)),
    "bootstrap-mean": (f"{SCIPY}, bootstrap, 2,000 resamples", lambda: compute_interval(np.mean)),
    "bootstrap-median": (f"{SCIPY}, bootstrap, 2,000 resamples", lambda: compute_interval(np.median)),
}

name, call = PEERS[task["peer"]]
times_ms = []
for _ in range(task["callCount"]):
    start_time = time.process_time()
    result = call()
    times_ms.append(1000 * (time.process_time() - start_time))
print(json.dumps({"name": name, "result": result, "timesMs": times_ms, "ucsdRisk": compute_ucsd_risk(task["minimizer"])}))
