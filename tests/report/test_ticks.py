import pytest
from matplotlib.figure import Figure

from moveorder.report.plotting import count_ticks, ratio_ticks


def test_labels_do_not_pile_up_just_below_one():
    axes = Figure().subplots()
    axes.set(xscale="log", xlim=(0.975, 1.65))
    ratio_ticks(axes.xaxis)
    assert list(axes.get_xticks()) == [1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6]


@pytest.mark.parametrize("ticks", [ratio_ticks, count_ticks])
@pytest.mark.parametrize("factor", [1.02, 1.17, 1.4, 2, 4, 12, 40, 90, 1000])
def test_ticks_span_any_axis(ticks, factor):
    axes = Figure().subplots()
    for low in 0.935, 0.99, 1.3, 2.1, 3300, 8100:
        axes.set(xscale="log", xlim=(low, low * factor))
        ticks(axes.xaxis)
        first, *_, last = axes.get_xticks()
        assert last / first > factor ** (1 / 4), low
