"""The API against its own OpenAPI description, with requests that schemathesis makes up."""

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, given, settings
from schemathesis.specs.openapi.checks import positive_data_acceptance

from core.jobs.queue import pipeline_job
from tests.fixtures.library import add_concept, add_manual, section
from tests.fixtures.people import bearer, person
from tests.fixtures.records import add_record


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_every_answer_is_as_described(site, mode):
    add_concept("Box culvert", parents=[add_concept("Culvert")])
    add_manual("Drainage", "# 1 Crossings\nA box culvert.")
    record, token = add_record("Deed", "A culvert."), bearer(person("ann", "Administrator"))
    description = schemathesis.openapi.from_wsgi("/api/openapi.json", get_wsgi_application())
    operations, answered = [it.ok() for it in description.get_all_operations()], set()

    if not mode.is_positive:  # nearly any text is a slug, so there is no wrong request to make up
        operations = [it for it in operations if it.path != "/api/concepts/{slug}"]

    def check(case):
        # A well-formed request can still name a concept that is not there, or send a file that cannot be read.
        response = case.call_and_validate(headers=token, excluded_checks=[positive_data_acceptance])
        answered.add((case.operation.label, response.status_code // 100))

    for operation in operations:

        @settings(max_examples=12, suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            check(case)
            if case.path_parameters and mode.is_positive:  # and once more, for something that is there
                key = (record if "records" in case.path else section("Crossings")).item.key_id
                real = {
                    "key": key,
                    "slug": "drainage" if "manuals" in case.path else "culvert",
                    "id": pipeline_job().pk,
                }
                case.path_parameters = {name: real[name] for name in case.path_parameters}
                check(case)

        send()

    wanted = [it.label for it in operations if it.method == "get" or not mode.is_positive]
    assert {(label, 2 if mode.is_positive else 4) for label in wanted} <= answered
