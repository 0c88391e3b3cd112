"""How many mutants of the engines does a default `verify` catch? It needs the `mutation` extra.

python -m tests.mutation.against_verify --sample 200
python -m tests.mutation.against_verify --rare --seeds 1 2 3 4 5
"""

# ruff: noqa: T201

import argparse
import gc
import multiprocessing
import os
import resource
import signal
import sys
from collections import Counter
from random import Random

import grimp

from cardproof_engine import jit
from tests.engine.whole import import_engine
from tests.mutation.mutants import in_place, mutants_of
from tests.mutation.rare_faults import ENGINE, RARE_FAULTS
from tests.mutation.recompiling import compiled_if_changed, watch_compiling

PATIENCE = 20  # seconds of processor time for one job, after which it counts as a hang
MEMORY = 8 << 30
SURVIVED, UNFIT = "survived", "does not load"


def engine_files():
    """The oracles are part of `verify`, and the others only compile."""
    left_out = {"oracle", "compiler", "cache.py", "jit.py"}
    return [
        path for path in sorted(ENGINE.rglob("*.py")) if left_out.isdisjoint(path.relative_to(ENGINE).parts)
    ]


def parts_of(mutant, seed):
    from cardproof.games import ENTRIES
    from cardproof.tools.verify import runner
    from cardproof.tools.verify.effort import Effort

    own = [name for name in ENTRIES if mutant and name.replace("-", "_") in mutant.path.parts]
    entries = [ENTRIES[name] for name in own or ENTRIES]
    return [part for each in entries for part in runner._parts_of(each.game, each.checks(), Effort(seed))]


def forget_users_of(path, graph):
    module = ".".join(path.relative_to(ENGINE.parent).with_suffix("").parts).removesuffix(".__init__")
    stale = {module, *graph.find_downstream_modules(module)}
    for name in sorted(sys.modules, reverse=True):
        if name in stale or name.startswith("cardproof.games"):
            package, _, last = name.rpartition(".")
            vars(sys.modules[package]).pop(last, None)
            del sys.modules[name]


def first_to_fail(parts, likeliest):
    """The very jobs of a default run, in the order that finds a fault soonest."""
    jobs = [(part, number) for part in parts for number in range(part.jobs)]
    for part, number in sorted(jobs, key=lambda job: (job[0].result.name != likeliest.split(" ")[0], job[1])):
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        if fault := part.job(number)().fault:
            return f"{part.result.name} ({fault.message[:50] if fault.check == 'crash' else fault.check})"
    return SURVIVED


def try_seeds(mutant, seeds, graph, pipe):
    from cardproof.tools.verify import jobs, trial

    def give_up():
        pipe.send(UNFIT)
        os._exit(0)

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    jobs.shrink, verdict = lambda subject, found: found, ""
    trial.SHRINKING_SECONDS = 0
    watch_compiling(give_up)
    forget_users_of(mutant.path, graph)
    with in_place(mutant):
        for seed in seeds:
            signal.setitimer(signal.ITIMER_PROF, PATIENCE)
            try:
                parts = parts_of(mutant, seed)
            except Exception:
                pipe.send(UNFIT)
                return
            pipe.send(verdict := first_to_fail(parts, verdict))
            if verdict == SURVIVED:
                return


def verdicts_on(mutant, seeds, graph):
    """For each seed. A mutant that survives one is not tried on the later ones, and counts against them."""
    verdicts, context = [], multiprocessing.get_context("fork")
    while len(verdicts) < len(seeds) and not {SURVIVED, UNFIT}.intersection(verdicts):
        reader, writer = context.Pipe(duplex=False)
        child = context.Process(target=try_seeds, args=(mutant, seeds[len(verdicts) :], graph, writer))
        child.start()
        child.join()
        while reader.poll():
            verdicts.append(reader.recv())
        if child.exitcode:
            verdicts.append("hangs" if child.exitcode == -signal.SIGPROF else "crashes")
    return (verdicts + verdicts[-1:] * len(seeds))[: len(seeds)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rare", action="store_true", help="those of rare_faults.py, not Cosmic Ray's")
    parser.add_argument("--sample", type=int, help="only so many, drawn with a fixed seed")
    parser.add_argument("--skip", type=int, default=0, help="leave out the first so many")
    parser.add_argument("--only", nargs="+", type=int, metavar="NUMBER")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    options = parser.parse_args()
    mutants = RARE_FAULTS if options.rare else [each for path in engine_files() for each in mutants_of(path)]
    Random(0).shuffle(mutants)
    print(f"{len(mutants)} mutants", flush=True)

    jit._kernel = compiled_if_changed
    import_engine()  # all of it, since a kernel first defined under a mutant would be cached
    jit.compile_imported()
    parts_of(None, 0)
    gc.set_threshold(100_000)
    graph, tallies = grimp.build_graph("cardproof_engine", cache_dir=None), [Counter() for _ in options.seeds]
    for number in options.only or range(len(mutants))[options.skip :][: options.sample]:
        verdicts = verdicts_on(mutants[number], options.seeds, graph)
        print(f"{number}: {', '.join(verdicts)}: {mutants[number]}", flush=True)
        for tally, verdict in zip(tallies, verdicts, strict=True):
            tally["caught" if "." in verdict else verdict] += 1
    for seed, tally in zip(options.seeds, tallies, strict=True):
        print(f"seed {seed}: " + ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    sys.exit(options.rare and any(tally[SURVIVED] or tally[UNFIT] for tally in tallies))


if __name__ == "__main__":
    main()
