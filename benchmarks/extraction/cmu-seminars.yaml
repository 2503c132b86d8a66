# Announcements of seminars. Some announce a series, so each field can have several values.
fields:
  - name: stime
    kind: time
    most: any
    prior: 0.2
    labels: [Time, When]
    before:
      - {pattern: '^PostedBy:.* at', precision: 0.001}
      - {pattern: '(\d|[ap]\.?m\.?|noon) *(-+|to|until|till)', precision: 0.01}
      - {pattern: '\b(refreshments?|coffee|cookies|lunch|reception)\b', precision: 0.03, within: 5}
      - {pattern: '\b(at|from)\b', precision: 0.4}
  - name: etime
    kind: time
    most: any
    prior: 0.02
    before:
      - {pattern: '^Time: +\d[\d:]* *([ap]\.?m\.?)? *(-+|to)', precision: 0.97}
      - {pattern: '(\d|[ap]\.?m\.?|noon) *(-+|to|until|till)', precision: 0.6}
  - name: speaker
    kind: person
    most: any
    prior: 0.2
    labels: [Who, Speaker, Speakers, Lecturer, Presenter, Instructor]
    patterns:
      - {pattern: '(?-i)\b(Dr|Mr|Ms|Prof|Professor|DR|MR|PROFESSOR)\.? +[A-Z][\w-]+( [A-Z]\.)*( [A-Z][\w-]+)?', precision: 0.55}
    before:
      - {pattern: '\b(PostedBy|host(ed by|s)?|contact|call|see|chair|from|advisor|of)\b', precision: 0.005}
      - {pattern: '\b(speakers?( is| will be)?|presents|(presented|talk|lecture|given) by)\b', precision: 0.8}
      - {pattern: '^( {8,}|[ \t]*\t)', precision: 0.55}
      - {pattern: '\n *\n', precision: 0.4}
      - {pattern: '^Topic:', precision: 0.4, within: 6}
    after:
      - {pattern: '\bwill (be )?(speak|present|give|talk|discuss|lectur|visit)', precision: 0.8, within: 8}
      - {pattern: '\b(university|department|professor|institute|laborator(y|ies)|school|center)\b', precision: 0.5, within: 3}
  - name: location
    most: any
    labels: [Place, Where, Location, Venue]
    patterns:
      - {pattern: '\b\d{3,4} +[a-z]+ +Hall\b', precision: 0.85}
      - {pattern: '\b[a-z]+ +Hall,?\s+((Room|Rm\.?)\s+)?[A-Z]?-?\d{2,4}-?[A-Z]?\b', precision: 0.85}
      - {pattern: '\b(Wean|WeH|DH|PH|BH|HH|SH|HbH|Doherty|Hamburg|GSIA|Scaife) *[A-Z]?\d{2,4}[A-Z]?\b', precision: 0.8}
      - {pattern: '\b\d{3,4} +(Wean|WeH|DH|Scaife)\b', precision: 0.6}
      - {pattern: '\b\w+ +Wing( +Auditorium)?(,| in| of)? +\w+ +Hall( +\d+)?\b', precision: 0.9}
      - {pattern: '(?-i)\b([A-Z]\w+ +){1,2}(Wing|Auditorium|Conference Room)\b', precision: 0.55}
      - {pattern: '\b(room|lounge|lab|hall|center)\b', precision: 0.11}
