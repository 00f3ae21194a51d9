"""A run of one of pyAgrum's samplers, in a process of its own, because it may never end."""

import json
import resource
import signal
import subprocess
import sys
import time

import pyagrum

SAMPLERS = [
    f"{start}{kind}" for start in ("", "Loopy") for kind in ("Gibbs", "Importance", "Weighted", "MonteCarlo")
]
SECONDS, PATIENCE, MEMORY_CAP = 2.0, 8, 4 << 30
_NEVER = 10**15


def run_apart(sampler, problem):
    """The beliefs, samples and seconds; or the failure."""
    network = problem.network
    nodes = [
        (node.name, node.states, network.parents(node.name), network.table(node.name).ravel().tolist())
        for node in network.nodes
    ]
    task = [sampler, nodes, problem.findings, problem.unobserved, problem.seed]
    done = subprocess.run([sys.executable, __file__], input=json.dumps(task), capture_output=True, text=True)
    if done.returncode == 0:
        return json.loads(done.stdout)
    if done.returncode == -signal.SIGALRM:
        return {"failure": f"no answer in {PATIENCE} s"}
    if "bad_alloc" in done.stderr or "MemoryError" in done.stderr:
        return {"failure": f"over {MEMORY_CAP >> 30} GB"}
    if done.returncode < 0:
        return {"failure": signal.Signals(-done.returncode).name}
    raise RuntimeError(f"pyAgrum's {sampler} sampler failed on {problem.path.name}:\n{done.stderr}")


def network_of(nodes):
    """Not from the file, because pyAgrum's reader refuses state names such as CHILD's."""
    network = pyagrum.BayesNet()
    for name, states, _, _ in nodes:
        network.add(pyagrum.LabelizedVariable(name, "", states))
    for name, _, parents, table in nodes:
        for parent in reversed(parents):  # in pyAgrum's tables the first parent varies fastest
            network.addArc(parent, name)
        network.cpt(name).fillWith(table)
    return network


def run_here(sampler, nodes, findings, names, seed):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    pyagrum.initRandom(seed)
    network = network_of(nodes)
    signal.alarm(PATIENCE)  # with no handler, it ends the process even inside C++
    start, cpu_start = time.perf_counter(), time.process_time()
    engine = getattr(pyagrum, f"{sampler}Sampling")(network)
    engine.setEvidence(findings)
    # The clock is read after each sample, and the other stopping rules only once a period.
    engine.setMaxTime(SECONDS)
    engine.setPeriodSize(_NEVER)
    engine.setMaxIter(_NEVER)
    engine.setEpsilon(0)
    engine.setMinEpsilonRate(0)
    engine.makeInference()
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    signal.alarm(0)
    beliefs = [belief for name in names for belief in engine.posterior(name).tolist()]
    return {"beliefs": beliefs, "samples": engine.nbrIterations(), "seconds": seconds, "cpu": cpu_seconds}


if __name__ == "__main__":
    json.dump(run_here(*json.load(sys.stdin)), sys.stdout)
