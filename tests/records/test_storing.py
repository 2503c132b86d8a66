from django.urls import reverse

from core.models import Item, Pending
from records.models import RecordSet
from tests.fixtures.records import add_record


def test_changed_text_keeps_its_item_and_key_and_is_tagged_again(site):
    first = add_record("Deed", "Old words.", settle=False)
    Pending.objects.all().delete()
    add_record("Deed", "Old words.", settle=False)
    assert not Pending.objects.exists()
    second = add_record("Deed", "New words.", settle=False)
    assert (second.pk, second.item.key_id) == (first.pk, first.item.key_id)
    assert Item.objects.get().text == "New words."
    assert Pending.objects.filter(item_id=first.pk, stage="tag").exists()


def test_a_new_set_with_a_renamed_ones_name_gets_keys_of_its_own(site):
    first = add_record("Deed", "Words.", "Deeds", settle=False)
    RecordSet.objects.update(name="Old deeds")
    assert add_record("Deed", "Other words.", "Deeds", settle=False).item.key_id != first.item.key_id


def test_records_need_a_sign_in(site, client, admin_client):
    url = reverse("record", args=[add_record("Deed", "Secret words.", settle=False).item.key_id])
    assert client.get(url).status_code != 200
    assert "Secret words." in admin_client.get(url).text
