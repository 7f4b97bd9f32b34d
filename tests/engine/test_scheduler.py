"""The cores are shared fairly among the lists of jobs that wait for them."""

import threading

import pytest

from lintkit.engine.scheduler import Scheduler

pytestmark = pytest.mark.quick


def test_a_later_list_does_not_wait_for_the_end_of_an_earlier_one():
    scheduler, order = Scheduler(1), []
    later = threading.Thread(target=scheduler.each, args=(["later"], order.append))

    def work(name):
        order.append(name)
        if name == "first":
            later.start()
            while not scheduler._free._waiting:
                later.join(0.001)

    scheduler.each(["first", "second"], work)
    later.join()
    assert order == ["first", "later", "second"]
