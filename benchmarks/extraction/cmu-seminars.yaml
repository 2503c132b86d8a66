# Announcements of seminars.
fields:
  - name: stime
    kind: time
    prior: 0.2
    labels: [Time, When]
    before:
      - {pattern: '^PostedBy:.* at', precision: 0.001}
      - {pattern: '(\d|[ap]\.?m\.?|noon) *(-+|to|until|till)', precision: 0.01}
      - {pattern: '\b(refreshments?|coffee|cookies|lunch|reception)\b', precision: 0.03, within: 5}
      - {pattern: '\b(at|from)\b', precision: 0.4}
  - name: etime
    kind: time
    prior: 0.02
    before:
      - {pattern: '^Time: +\d[\d:]* *([ap]\.?m\.?)? *(-+|to)', precision: 0.97}
      - {pattern: '(\d|[ap]\.?m\.?|noon) *(-+|to|until|till)', precision: 0.6}
  - name: speaker
    kind: person
    prior: 0.2
    most: any
    labels: [Who, Speaker, Speakers, Lecturer, Presenter]
    patterns:
      - {pattern: '(?-i)\b(Dr|Prof|Professor|DR|PROFESSOR)\.? +[A-Z][\w-]*( [A-Z]\.)*( [A-Z][\w-]+)?', precision: 0.55}
    before:
      - {pattern: '\b(PostedBy|host(ed by|s)?|contact|call|see|with|chair|from|advisor)\b', precision: 0.005}
      - {pattern: '\b(speaker( is| will be)?|presented by|talk by|given by)\b', precision: 0.8}
      - {pattern: '^ {8,}', precision: 0.35}
    after:
      - {pattern: '\bwill (be )?(speak|present|give|talk|discuss|lectur)', precision: 0.8, within: 8}
      - {pattern: '\b(university|department|professor|institute|laborator(y|ies))\b', precision: 0.5, within: 3}
  - name: location
    most: any
    prior: 0.1
    labels: [Place, Where, Location]
    patterns:
      - {pattern: '(?-i)\b\d{3,4} +[A-Z][a-zA-Z]+ +(Hall|HALL)\b', precision: 0.85}
      - {pattern: '(?-i)\b[A-Z][a-zA-Z]+ +(Hall|HALL),? +((Room|room|Rm\.?) +)?[A-Z]?-?\d{2,4}[A-Z]?\b', precision: 0.85}
      - {pattern: '\b(Wean|WeH|DH|PH|BH|HH|SH|Doherty) +[A-Z]?\d{3,4}[A-Z]?\b', precision: 0.8}
      - {pattern: '\b\d{4} +(Wean|WeH)\b', precision: 0.6}
      - {pattern: '\b\w+ +(Wing|Auditorium),? +((in|of) +)?\w+ +Hall\b', precision: 0.8}
      - {pattern: '(?-i)\b[A-Z]\w+ +(Wing|Auditorium|Conference Room)\b', precision: 0.55}
groups:
  - name: Seminar
    most: 1
    fields: {stime: 0-1, etime: 0-1}
    constraints: [stime before etime]
