"""The learned JDCN: graded similarities in place of equality, and a vote of the most similar rows."""

from dataclasses import replace

from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Engine
from sqlfce._methods.fitted import Fitted, tabulate
from sqlfce._methods.learned.ascent import Ascent
from sqlfce._methods.learned.edges import choose_binnings
from sqlfce._methods.learned.index import build_index
from sqlfce._methods.learned.learning import draw_sample, learn
from sqlfce._methods.learned.metric import VOTERS
from sqlfce._methods.learned.readable import with_readable_tables
from sqlfce._methods.learned.rounding import round_off
from sqlfce._methods.learned.scales import starting_weights
from sqlfce._methods.learned.search import voting_steps
from sqlfce._methods.learned.survey import take_survey
from sqlfce._methods.method import Explanation, Method, Scoring
from sqlfce._options import Recipe
from sqlfce._sql import Name, Step, query, step


class Learned(Method):
    def fit(self, engine: Engine, training: TrainingSet, recipe: Recipe) -> Fitted:
        binnings = choose_binnings(engine, training.rows, [a.id for a in training.numeric])
        attributes = [
            replace(a, edges=binnings[a.id].edges) if a.is_numeric else a for a in training.attributes
        ]
        fitted = tabulate(engine, "learned", training, attributes)
        fitted = fitted.adding(
            {"counts": engine.save(query(step("engine/all", table=fitted.tables["counts"])))}
        )

        found = take_survey(engine, fitted, binnings)
        classes = [c.id for c in training.target.classes]
        ascent = Ascent(starting_weights(found.scales, found.information), list(found.information), classes)
        if found.scales:
            learn(engine, ascent, draw_sample(engine, training, fitted, found, recipe.seed), found)
        rounded = round_off(engine, ascent, found)

        engine.progress("Indexing", 0, 0)
        metric, index = build_index(engine, rounded, fitted.tables["patterns"])
        fitted = with_readable_tables(engine, fitted, found, ascent, rounded)
        return fitted.adding({**index, "leans": rounded.leans, "biases": rounded.biases}, metric.settings)

    def memberships(self, fitted: Fitted, scoring: Scoring) -> list[Step]:
        return [*voting_steps(fitted, scoring.plan == "literal"), step("learned/score/memberships")]

    def contributions(self, fitted: Fitted, scoring: Scoring) -> Explanation:
        steps = [
            *voting_steps(fitted, scoring.plan == "literal"),
            step("learned/score/shares"),
            step("learned/score/credits", attribute_count=len(fitted.attributes)),
            step("learned/score/contributions"),
        ]
        return Explanation(steps, ("lean",))

    def evidence(self, fitted: Fitted, scoring: Scoring) -> Explanation:
        literal = scoring.plan == "literal"
        listing = step("learned/score/evidence", voter=Name("pattern_id" if literal else "point_id"))
        return Explanation([*voting_steps(fitted, literal), step("learned/score/shares"), listing], ("vote",))

    def bytes_a_query(self, fitted: Fitted) -> int:
        # Candidates outnumber voters about tenfold.
        return 10 * VOTERS * 100 + 100 * len(fitted.attributes)

    def importance(self, engine: Engine, fitted: Fitted) -> dict[int, float]:
        return dict(engine.rows(query(step("learned/importance"), **fitted.tables)))
