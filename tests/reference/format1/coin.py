import random


def toss(seed, settings):
    value = random.Random(seed).random()
    return {"success": value < settings["rate"], "best_fitness": value}
