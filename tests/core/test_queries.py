import threading

from django.db import connection, transaction

from core.models import Key
from core.queries import Watched


def test_watched_rows_follow_this_connection_and_others_and_a_rollback(transactional_db):
    keys = Watched(lambda: Key.objects.order_by("pk").values_list("pk"))

    def add_elsewhere():
        Key.objects.create(pk="b")
        connection.close()

    assert keys.rows() == []
    Key.objects.create(pk="a")
    assert keys.rows() == [("a",)]
    other = threading.Thread(target=add_elsewhere)
    other.start()
    other.join()
    assert keys.rows() == [("a",), ("b",)]
    with transaction.atomic():
        Key.objects.create(pk="c")
        assert len(keys.rows()) == 3
        transaction.set_rollback(True)
    assert keys.rows() == [("a",), ("b",)]
