import pytest
import solution
from whenever import ItemizedDateDelta

pytestmark = pytest.mark.filterwarnings("error")


def test_sum():
    found = solution.extended(
        ItemizedDateDelta(years=1, months=7, days=25), ItemizedDateDelta(months=6, days=10)
    )
    assert found == ItemizedDateDelta(years=1, months=13, days=35)
