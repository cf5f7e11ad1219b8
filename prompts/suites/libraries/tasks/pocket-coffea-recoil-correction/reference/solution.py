from pocket_coffea.lib.weights.weights import WeightLambda

SHIFTS = {"stat": 0.02, "model": 0.10}


def weigh(params, metadata, events, size, shape_variation):
    nominal = 1 + params.recoil_slope[metadata["year"]] * events.MET.pt
    up = [nominal * (1 + shift) for shift in SHIFTS.values()]
    down = [nominal * (1 - shift) for shift in SHIFTS.values()]
    return nominal, list(SHIFTS), up, down


recoil = WeightLambda.wrap_func(name="recoil", function=weigh, has_variations=True, variations=list(SHIFTS))
