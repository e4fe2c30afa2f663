from matplotlib.figure import Figure

from moveorder.report.plotting import ratio_ticks


def test_labels_do_not_pile_up_just_below_one():
    axes = Figure().subplots()
    axes.set(xscale="log", xlim=(0.975, 1.65))
    ratio_ticks(axes.xaxis)
    assert list(axes.get_xticks()) == [1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6]
