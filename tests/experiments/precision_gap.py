"""Why pm4py's precision is higher than ours on two reference models: ./dev experiment precision_gap

Replays each log on a Petri net shaped as pm4py shapes it, and finds the enabled activities in two
ways: by a full search through silent transitions, and by a search that, like pm4py's, remembers
only the latest marking for each transition.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

from common import DATA_DIRECTORY, LOG_DIRECTORY, print_table, run_stages
from filtering import make_conformance_stage

Marking = frozenset[int]
Prefix = tuple[str, ...]


@dataclass(eq=False)
class Transition:
    name: str
    label: str | None
    inputs: set[int]
    outputs: set[int]

    def fire(self, marking: Marking) -> Marking:
        return marking - self.inputs | self.outputs


class Net:
    """Silent transitions have pm4py's names, because it searches in their order."""

    def __init__(self, ptml: Path) -> None:
        tree = ElementTree.parse(ptml).getroot()[0]
        self.nodes = {element.attrib["id"]: element for element in tree}
        self.children: dict[str, list[str]] = defaultdict(list)
        for edge in tree.iter("parentsNode"):
            self.children[edge.attrib["sourceId"]].append(edge.attrib["targetId"])
        self.places = count(2)
        self.silent_ids = count(1)
        self.transitions: list[Transition] = []
        self.add_node(tree.attrib["root"], 0, 1)
        self.fuse_silent_transitions("inputs", "outputs")
        self.fuse_silent_transitions("outputs", "inputs")
        self.transitions.sort(key=lambda transition: transition.name)
        self.enabled = cache(self.find_enabled)

    def add_silent(self, name: str, inputs: Iterable[int], outputs: Iterable[int]) -> Transition:
        numbered = f"{name}_{next(self.silent_ids)}"
        self.transitions.append(Transition(numbered, None, set(inputs), set(outputs)))
        return self.transitions[-1]

    def add_node(self, node: str, entry: int, end: int) -> None:
        element, children = self.nodes[node], self.children[node]
        if element.tag == "manualTask":
            self.transitions.append(Transition("", element.attrib["name"], {entry}, {end}))
        elif element.tag == "automaticTask":
            self.add_silent("skip", [entry], [end])
        elif element.tag == "xor":
            for child in children:
                self.add_node(child, entry, end)
        elif element.tag == "sequence":
            places = [entry, *(next(self.places) for _ in children[1:]), end]
            for index, child in enumerate(children):
                self.add_node(child, places[index], places[index + 1])
        elif element.tag == "and":
            split, join = (
                self.add_silent("tauSplit", [entry], []),
                self.add_silent("tauJoin", [], [end]),
            )
            for child in children:
                first, last = next(self.places), next(self.places)
                split.outputs.add(first)
                join.inputs.add(last)
                self.add_node(child, first, last)
        else:
            before, after, back = (next(self.places) for _ in range(3))
            self.add_silent("init_loop", [entry], [before])
            self.add_silent("loop", [back], [before])
            self.add_node(children[0], before, after)
            self.add_node(children[1], after, back)
            self.add_silent("skip", [after], [end])

    def fuse_silent_transitions(self, near_side: str, far_side: str) -> None:
        """Merges a silent transition into its neighbour across a place that only they use."""
        for step in list(self.transitions):
            side_places = getattr(step, near_side)
            neighbours = [
                other for other in self.transitions if side_places & getattr(other, far_side)
            ]
            competitors = [
                other for other in self.transitions if side_places & getattr(other, near_side)
            ]
            if step.label is None and len(side_places) == len(neighbours) == len(competitors) == 1:
                shared = getattr(neighbours[0], far_side)
                setattr(neighbours[0], far_side, shared - side_places | getattr(step, far_side))
                self.transitions.remove(step)

    def find_enabled(self, marking: Marking) -> list[Transition]:
        return [transition for transition in self.transitions if transition.inputs <= marking]

    def find_activities(self, start: Marking, latest_marking_only: bool) -> set[str]:
        queue = [(transition, start) for transition in self.enabled(start)]
        latest = dict(queue)
        seen = set()
        for transition, queued_marking in queue:
            marking = latest[transition] if latest_marking_only else queued_marking
            if transition.label is None and (transition, marking) not in seen:
                seen.add((transition, marking))
                after = transition.fire(marking)
                steps = [(following, after) for following in self.enabled(after)]
                queue += steps
                latest.update(steps)
        return {transition.label for transition, _ in queue if transition.label is not None}

    def find_successors(self, markings: dict[Marking, int], activity: str) -> dict[Marking, int]:
        """Returns the markings reachable by `activity`, with their minimum silent firing counts."""
        order = count()
        heap = [(cost, next(order), marking) for marking, cost in markings.items()]
        heapq.heapify(heap)
        seen = set()
        reached: dict[Marking, int] = {}
        while heap:
            cost, _, marking = heapq.heappop(heap)
            if marking in seen:
                continue
            seen.add(marking)
            for transition in self.enabled(marking):
                if transition.label is None:
                    heapq.heappush(heap, (cost + 1, next(order), transition.fire(marking)))
                elif transition.label == activity:
                    reached.setdefault(transition.fire(marking), cost)
        return reached


def compute_precision(net: Net, traces: Sequence[Prefix], latest_marking_only: bool) -> float:
    followers: dict[Prefix, Counter[str]] = defaultdict(Counter)
    for trace in traces:
        for length, activity in enumerate(trace):
            followers[trace[:length]][activity] += 1
    find_activities = cache(net.find_activities)
    markings: dict[Prefix, dict[Marking, int]] = {(): {frozenset([0]): 0}}
    enabled = escaping = 0
    for prefix, seen in followers.items():
        if prefix:
            markings[prefix] = net.find_successors(markings[prefix[:-1]], prefix[-1])
        min_cost = min(markings[prefix].values(), default=0)
        min_cost_markings = [
            marking for marking, cost in markings[prefix].items() if cost == min_cost
        ]
        allowed = {
            name
            for marking in min_cost_markings
            for name in find_activities(marking, latest_marking_only)
        }
        enabled += seen.total() * len(allowed)
        escaping += seen.total() * len(allowed - set(seen))
    return 1 - escaping / enabled


def compare_precision(name: str) -> list[str]:
    ptml = DATA_DIRECTORY / "reference" / "models" / f"{name}.imf.ptml"
    stages = {
        "log": {"type": "log_reader", "path": str(LOG_DIRECTORY / f"{name}.xes.gz")},
        "model": {"type": "ptml_reader", "path": str(ptml)},
    }
    log, quality = run_stages(
        {**stages, "quality": make_conformance_stage("log", stages)}, ["log", "quality"]
    )
    traces = [tuple(event["activity"] for event in trace["events"]) for trace in log]
    replayed = [
        compute_precision(Net(ptml), traces, latest_marking_only)
        for latest_marking_only in (False, True)
    ]
    return [ptml.stem, *(f"{value:.3f}" for value in (quality[0]["precision"], *replayed))]


if __name__ == "__main__":
    headings = ["Model", "knockon", "Full search", "One marking for each transition"]
    print_table("Precision", headings, map(compare_precision, ["Helpdesk", "Sepsis"]))
