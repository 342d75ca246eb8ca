"""`make bench`: whole processes, beside the last release in the same run."""

import argparse
import os

import logs
import scale
import waits
from planes import write_samples
from timing import both_versions

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--millions", type=float, nargs="*", default=[1, 10], help="each plane's millions of calls")
parser.add_argument("--scout", metavar="PYTHON", help="the Python of an environment that has inspect-scout")
parser.add_argument("--spark", action="store_true", help="also build the first plane on a local Spark")
options = parser.parse_args()

with both_versions() as (folder, commands):
    samples = folder / "samples.parquet"
    print(f"{os.cpu_count()} cores. Calls are drawn from {write_samples(samples)}.")
    waits.measure_waits(folder, commands, samples)
    logs.measure_logs(folder, commands, options.scout)
    scale.awkward_shapes(folder / "now" / "empty", commands["now"])
    if options.millions:
        scale.measure_planes(folder, commands, samples, options.millions, on_spark=options.spark)
