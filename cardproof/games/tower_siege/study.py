"""The study of Tower Siege: dead deals, and how the policies fare in each variant."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from cardproof.base.values import fields_of
from cardproof.games.tower_siege.findings import SiegeResult, contenders, findings, unluckiest_seats
from cardproof.games.tower_siege.study_counts import audit_deals, count_deals, row_of
from cardproof.games.tower_siege.study_figures import figures
from cardproof.tools.study.plan import Study, Totals
from cardproof.workers.tasks import Task
from cardproof_spec import tower_siege as spec
from cardproof_spec.switches import write_rules

METHOD = 1  # raise this when a seed's counts change, so that old checkpoints are not mixed in


def planned(
    setups: Mapping[str, tuple[str, spec.Rules]], settings: list[str], deals: int, nodes: int, turns: int
) -> Study[SiegeResult]:
    """Each setup is a row: the name of a variant, and its rules after `settings`."""

    def summarise(counts: Totals) -> SiegeResult:
        rows = [
            row_of(_label(name, rules), rules, counts[key], turns) for key, (name, rules) in setups.items()
        ]
        scores = unluckiest_seats(rows)
        return SiegeResult(
            deals=deals,
            node_limit=nodes,
            turn_limit=turns,
            settings=settings,
            rows=rows,
            findings=findings(rows),
            unluckiest_seat=scores,
            contenders=contenders(scores),
            dead_confirmed=sum(counts[key]["confirmed"] for key in setups),
        )

    tasks = [
        Task(
            key,
            partial(count_deals, rules, nodes, turns),
            deals,
            500,
            partial(audit_deals, rules.players, turns),
        )
        for key, (_, rules) in setups.items()
    ]
    rule_texts = [f"{key}: {write_rules(rules)}".strip(": ") for key, (_, rules) in setups.items()]
    identity = {"method": METHOD, "rules": rule_texts, "nodes": nodes, "turns": turns}
    return Study(spec.NAME, identity, tasks, summarise, figures)


def _label(variant: str, rules: spec.Rules) -> str:
    """Changed rules get a different label, so that findings about the variant do not include them."""
    preset = replace(spec.VARIANTS[variant], players=rules.players)
    values = fields_of(rules)
    changes = [
        f"{name}={('off', 'on')[value] if isinstance(value, bool) else value}"
        for name, value in values.items()
        if value != getattr(preset, name)
    ]
    return " + ".join([variant, *changes])
