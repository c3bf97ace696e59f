"""Made-up support tickets, whose class shows in their words and, for one class, in their hour."""

import datetime
import random

from tests.support import table

TOPICS = {
    "billing": ["invoice", "refund", "Gebühr", "счёт", "請求書"],
    "login": ["password", "locked", "contraseña", "ПАРОЛЬ", "パスワード"],
    "shipping": ["parcel", "courier", "Päckchen", "посылка", "配送中"],
}
FILLER = ["my", "the", "is", "please", "help", "again", "today", "why", "it's", "50%", "${x}", "a\\b"]
BODY = "Bödy 'x'"


def tickets(seed, count, night_shift=True):
    rng = random.Random(seed)

    def row():
        topic = rng.choice(list(TOPICS))
        parts = [*rng.sample(TOPICS[topic], 2), *rng.sample(FILLER, 4), f"ref{rng.randrange(300)}"]
        rng.shuffle(parts)
        opened = datetime.datetime(2023, 1, 1) + datetime.timedelta(seconds=rng.randrange(60_000_000))
        label = "night" if night_shift and opened.hour < 6 else topic
        cells = {BODY: " ".join(parts), "opened": opened, "amount": rng.randrange(1000) / 10}
        return {name: None if rng.random() < 0.02 else x for name, x in cells.items()} | {"class": label}

    return table([row() for _ in range(count)])
