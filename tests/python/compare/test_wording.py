import pytest

from autopilot.compare.comparison import Metric
from autopilot.compare.statistics import Estimate
from autopilot.compare.wording import in_units


@pytest.mark.parametrize(
    ("name", "kind", "means", "written"),
    [
        ("pass_rate", "outcome", (0.5, 0.25), ["50.0%", "25.0%", "-25.0 points", "-25.0 to -25.0"]),
        ("cost_usd", "usage", (1500, 2), ["$1,500.00", "$2.00", "-$1,498.00", "-$1,498.00 to -$1,498.00"]),
        ("wall_s", "usage", (10, 17_770), ["10 s", "4 h 56 min", "+4 h 56 min", "+4 h 56 min to +4 h 56 min"]),
        ("wall_s", "usage", (0.5, 0.5), ["0.5 s", "0.5 s", "0 s", "0 s to 0 s"]),
        ("tool_calls", "process", (2, 3), ["2.00", "3.00", "+1.00", "+1.00 to +1.00"]),
    ],
)
def test_a_figure_is_written_in_its_unit(name, kind, means, written):
    difference = means[1] - means[0]
    assert list(in_units(Metric(name, kind, Estimate(2, *means, *[difference] * 3))).values()) == written
