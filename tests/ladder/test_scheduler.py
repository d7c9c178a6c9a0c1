import pytest

from ladder import scheduler


@pytest.mark.django_db(transaction=True)
def test_a_failing_step_stops_no_other_and_does_not_flood_the_log(caplog):
    def fail(now):
        raise ConnectionRefusedError

    ticks, logged_at = [], {}
    for _ in range(3):
        scheduler.run_once([fail, ticks.append], logged_at)
    assert len(ticks) == 3
    assert [record.exc_info[0] for record in caplog.records] == [ConnectionRefusedError]
