"""Finds the values of fields in a document's text. docs/extraction-ontologies.md has the method.

fields.py            what to look for: an `ExtractionOntology` of `Field`s and `Group`s
checking.py          `check_field`, `check_group`, `check_ontology`: a `Refusal` names the field and the cause
files.py             `read_ontology` and `write_ontology` (YAML); `field_to_dict`, `field_from_dict` and the same
                     for groups, for a JSON column
lookup.py            `Lookup(entries)`: a register's column or a facet's labels. Build it once and keep it
engine.py            `extract(text, ontology, lookups, model)` gives `Value`s (values.py)
kinds/               ready-made kinds; `normalise(field, typed)` reads a value that a person typed, and
                     `kinds.citations.cited(text)` is the quick way to a section's standards and laws
learning/training.py `train(ontology, examples, lookups)` gives a `Model`, which has `to_bytes` and `from_bytes`

ontology = read_ontology(data).for_types(["Agreement"])
lookups = {"PIN": Lookup((row.id, row.pin) for row in projects)}  # by the name of the field
for value in extract(text, ontology, lookups):
    apply(value) if value.is_sure else review(value)
"""
