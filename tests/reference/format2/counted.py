import random


def search(seed, settings):
    draws = random.Random(seed)
    best = min(draws.random() for _ in range(settings["draws"]))
    return {"success": best < 0.1, "evaluations": settings["draws"], "note": f"{best:.3f}"}
