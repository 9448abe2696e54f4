"""Every set through NIST's harness: the time and memory of a record, and with --whole, all of its
records against their digest."""

import hashlib
import json
import resource
import sys
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import pqctool
from pqctool.vectors.nist import rsp_file, usual_count

DIGESTS = json.loads((Path(__file__).parent.parent / "tests/kat_digests.json").read_text())


def verdict(name, text):
    known, data = DIGESTS["schemes"][name], text.encode()
    ours = dict.fromkeys(("whole", "regenerated"), hashlib.sha256(data).hexdigest()) | {
        "records": hashlib.sha256(data.partition(b"\n\n")[2][:-1]).hexdigest(),
        "blob": hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest(),
    }
    kinds = [kind for kind in ours if kind in known]
    if not kinds:
        return "no digest"
    return f"{kinds[0]} digest " + ("matches" if ours[kinds[0]] == known[kinds[0]] else "DIFFERS")


def run(name):
    scheme, whole = pqctool.scheme(name), "--whole" in sys.argv
    records, times = [], [perf_counter()]
    for record in rsp_file(scheme, range(usual_count(scheme) if whole else 5)):
        records.append(record)
        times.append(perf_counter())
    seconds = [end - start for start, end in pairwise(times)]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return (
        f"{name:<21} mean {sum(seconds) / len(seconds):5.2f} s  worst {max(seconds):5.2f} s  "
        f"{megabytes:3} MB  {verdict(name, ''.join(records)) if whole else ''}"
    )


if __name__ == "__main__":
    # A process for each set, so that the peak is its own.
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        lines = []
        for line in pool.imap(run, DIGESTS["schemes"]):
            print(line, flush=True)
            lines.append(line)
    sys.exit(any("DIFFERS" in line for line in lines))
