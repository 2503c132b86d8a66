fields:
  - name: PIN
    register: Projects
    column: PIN
    expected: yes
  - name: Project number
    labels: [Project]
    register: Projects
    column: Project number
    expected: yes
  - name: Effective date
    kind: date
    content_types: [Agreement]
    expected: yes
    filter: no
    before:
      - {pattern: 'entered into|effective', precision: 0.9, within: 3}
  - name: Grantor
    kind: party
    content_types: [Deed]
    expected: yes
    after:
      - {pattern: 'grantor', precision: 0.95}
  - name: Cited standard or law
    kind: citation
    most: any
    prior: 0.95
    applies_to: both
