"""Holds what a search put forward to its targets, on the fresh games of the last job."""

import dataclasses
from collections.abc import Mapping, Sequence

from balance.analysis.comparison import Variant
from balance.analysis.figures import Derived, find
from balance.analysis.plans import ALTERNATIVE, SET_UP, Finalist, Proposal, TuneDetails
from balance.analysis.played import Played
from balance.analysis.shapes import relations
from balance.analysis.targets import RISING, Target
from balance.analysis.tuning import Candidate, Check, Tuning
from balance.experiments.commandline import change_flags, join, repeated
from balance.experiments.experiment import label_of
from balance.experiments.tune.evidence import Goal, held_to_target

Games = Mapping[int, Variant]
"""One for each of some `--across` groups."""


def judged(played: Played, details: TuneDetails) -> Tuning:
    baselines = dict(enumerate(each for each in played.variants.values() if each.is_baseline))
    games: list[dict[int, Variant]] = [{} for _ in details.candidates]
    for variant in played.variants.values():
        if isinstance(variant.role, Finalist):
            games[variant.role.candidate][variant.role.group] = variant
    (first, tuned), *rest = zip(details.candidates, games, strict=True)
    best = Candidate(first.changes, first.words, _checks(details, tuned))
    others = [
        Candidate(each.changes, each.words, _checks(details, own))
        for each, own in rest
        if each.role == ALTERNATIVE
    ]
    further = [(each, own) for each, own in rest if each.role == SET_UP]
    untouched = Candidate({}, "", _checks(details, baselines))
    if details.may_stay and best.changes and _shortfall(untouched) <= _shortfall(best):
        further = [(_from_untouched(details, first, each), own) for each, own in further]
        best, tuned, others = untouched, baselines, []
    shown = list(baselines.values())
    if best.changes:
        shown = [each for group in baselines for each in (baselines[group], tuned[group])]
    set_ups = _set_ups(details, best, tuned, further)
    changed_too = {label_of(each.across): each for _, own in further for each in own.values()}
    return Tuning(
        baseline=played.summaries[0],
        best=best,
        alternatives=[each for each in others if each.reached],
        set_ups=set_ups,
        set_up_commands={name: _command(played, details, changed_too[name]) for name in set_ups},
        present=details.present,
        names=details.names,
        tried=details.tried,
        games_searched=details.games_searched,
        seed=details.seed,
        ranges=details.ranges,
        commands=[_command(played, details, each) for each in tuned.values() if best.changes],
        variants=shown,
        unplayable=details.unplayable,
    )


def _checks(details: TuneDetails, games: Games) -> list[Check]:
    banded: dict[tuple[int, Target], Target] = {}
    for relation in relations(details.targets):
        values = [
            held_to_target(games[group].summary, each.measure, games[group].baseline).value
            for group, each in relation.members
        ]
        banded.update(zip(relation.members, relation.bands(values), strict=True))
    return [
        Check(
            banded.get((group, each), each),
            label_of(game.across),
            held_to_target(game.baseline, each.measure, game.baseline),
            held_to_target(game.summary, each.measure, game.baseline),
        )
        for group, game in games.items()
        for each in details.targets[group]
    ]


def _shortfall(candidate: Candidate) -> tuple[int, float]:
    """The targets missed, of which a curve is one, and then by how much."""
    missed = [check for check in candidate.checks if not check.met]
    names = {
        (check.target.shape, check.target.measure.partition(".")[0])
        if check.target.shape
        else (check.scenario, check.target.measure)
        for check in missed
    }
    sizes = [each.target.miss(each.got.value) / Goal(0, each.target).unit for each in missed]
    return len(names), sum(sizes)


def _from_untouched(details: TuneDetails, first: Proposal, set_up: Proposal) -> Proposal:
    """A further change, as a change to the game as it is."""
    changes = {**first.changes, **set_up.changes}
    kept = {key: value for key, value in changes.items() if value != details.present[key]}
    return dataclasses.replace(set_up, changes=kept, words="")


def _set_ups(
    details: TuneDetails, best: Candidate, tuned: Games, further: Sequence[tuple[Proposal, Games]]
) -> dict[str, Candidate]:
    """Those that bring a group nearer. They are judged together, as `equal` must be."""
    checks = _checks(details, {**tuned, **{g: own[g] for _, own in further for g in own}})
    found = {}
    for proposal, own in further:
        (scenario,) = (label_of(each.across) for each in own.values())
        before, after = (
            Candidate(proposal.changes, proposal.words, [c for c in each if c.scenario == scenario])
            for each in (best.checks, checks)
        )
        if proposal.changes and _shortfall(after) < _shortfall(before):
            found[scenario] = after
    return found


def _command(played: Played, details: TuneDetails, game: Variant) -> str:
    """Plays the very games that were measured. A scenario's replay command has all its flags."""
    at = next(at for at, each in played.variants.items() if each is game)
    replay = played.plan.entries[at].replay
    if not replay:  # release 6875a45 kept only the first scenario's
        replay = f"{played.plan.replay} {join(change_flags(game.changes))}"
    if game.rivalry:
        more = [*repeated("--player", game.rivalry.after.labels), "-n", str(game.summary.games)]
        if game.rivalry.after.goals:
            more += ["--goal", game.rivalry.after.goal]
        return f"{replay.replace('balance replay', 'balance tournament', 1)} {join(more)}"
    names = dict.fromkeys(each.measure for each in details.targets[0])
    shown = [name for name in names if isinstance(find(game.summary.schema, name), Derived)]
    shown += dict.fromkeys(
        each.measure.partition(".")[0] for each in details.targets[0] if each.shape == RISING
    )
    more = ["-n", str(game.summary.games), *repeated("--measure", shown)]
    return f"{replay.replace('balance replay', 'balance simulate', 1)} {join(more)}"
