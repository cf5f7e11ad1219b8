from pocket_coffea.lib.weights_manager import WeightCustom


def weigh(params, events, size, metadata, shape_variation):
    nominal = 1 + params.recoil_slope[metadata["year"]] * events.MET.pt
    return [
        ("recoil_stat", nominal, nominal * 1.02, nominal * 0.98),
        ("recoil_model", nominal / nominal, nominal / nominal * 1.1, nominal / nominal * 0.9),
    ]


recoil = WeightCustom(name="recoil", function=weigh)
