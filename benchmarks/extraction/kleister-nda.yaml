# Non-disclosure agreements.
fields:
  - name: effective_date
    kind: date
    prior: 0.2
    labels: [Effective date, Date, Dated]
    before:
      - {pattern: '\b(effective|made|entered into|dated|executed)\b', precision: 0.7, within: 5}
    after:
      - {pattern: 'effective\s+date', precision: 0.9, within: 3}
      - {pattern: '\b(between|among|dear|gentlemen)\b', precision: 0.6, within: 25}
  - name: jurisdiction
    kind: state
    before:
      - {pattern: '\blaws?\s+of', precision: 0.7, within: 4}
      - {pattern: '\b(organized|incorporated|existing)\s+under', precision: 0.01, within: 8}
      - {pattern: '\b(governed|construed|interpreted)\b', precision: 0.95, within: 20}
    after:
      - {pattern: '\blaws?\b', precision: 0.5}
      - {pattern: '\b(corporation|limited|company)\b', precision: 0.02}
  - name: party
    kind: party
    most: any
    before:
      - {pattern: '\b(between|among)\b', precision: 0.8}
      - {pattern: '[)”"],?\s+and\b', precision: 0.7}
    after:
      - {pattern: ',?\s+an?\s+(\w+\s+){1,3}(corporation|company|partnership)', precision: 0.8}
      - {pattern: '\((the\s+|hereinafter\s+)?[“"]', precision: 0.6}
      - {pattern: '\bBy:', precision: 0.6}
  - name: term
    kind: duration
    lowest: 3 months
    before:
      - {pattern: '\b(agreement|obligations)\s[^.]{0,80}\b(terminate|expire|remain|continue)', precision: 0.7, within: 16}
      - {pattern: '\bterm\s+of\s+this\s+agreement\s+(shall|will|is)', precision: 0.8, within: 10}
      - {pattern: '\b(solicit|employment|compete)\b', precision: 0.03, within: 20}
