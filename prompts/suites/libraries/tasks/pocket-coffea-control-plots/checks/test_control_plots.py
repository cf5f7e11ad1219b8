import pytest
from numpy import linspace
from pocket_coffea.lib.hist_manager import get_hist_axis_from_config

AXES = {
    "leading_jet_pt": [("JetGood", "pt", 0, [30, 50, 100, 200, 500])],
    "jet_map": [
        ("JetGood", "eta", None, linspace(-2.5, 2.5, 11)),
        ("JetGood", "phi", None, linspace(-3.2, 3.2, 9)),
    ],
    "ht": [("events", "HT", None, linspace(0, 2000, 21))],
}


def test_the_axes(solution):
    assert set(solution.plots) == set(AXES)
    for name, expected in AXES.items():
        for axis, (collection, field, position, edges) in zip(
            solution.plots[name].axes, expected, strict=True
        ):
            assert (axis.coll, axis.field, axis.pos) == (collection, field, position)
            assert list(get_hist_axis_from_config(axis).edges) == pytest.approx(list(edges))


def test_when_each_is_filled(solution):
    for name, plot in solution.plots.items():
        shifted = plot.variations and (
            plot.only_variations is None or set(plot.only_variations) - {"nominal"}
        )
        assert bool(shifted) == (name != "jet_map")
        assert list(plot.only_categories or []) == (["signal"] if name == "ht" else [])
        assert plot.autofill
        assert not plot.no_weights
