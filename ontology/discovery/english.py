"""The words of any manual that say nothing of its subject. All are in lower case, and nouns are singular."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the each any this its their every")
MODALS = _words("can cannot could may might must shall should will would")
PREPOSITIONS = _words("""
    about above across after against along among around as at before behind below beneath between beyond by down
    during except for from in inside into near of off on onto out outside over per than through throughout to toward
    towards under unless until up upon versus via with within without""")
_GRAMMAR = _words("""
    again all almost already also although always am and another are be because been being both but did do does doing
    done due eg either else enough et etc even ever few further had has have having he hence her here his how however i
    ie if is it itself just least less many me more most much my neither never no none nor not now often once one only
    or other otherwise our own rather same she since so some sometimes still such that them then there thereby
    therefore these they those though three thus together too two four five six seven eight nine ten us very was we
    well were what when whenever where whereas whether which while who whom whose why yes yet you your""")
# A phrase ends at these, as it does at a preposition: "the following equation", "typical cross section".
_FILLERS = _words("""
    able according actual additional adequate applicable appropriate associated available based best better certain
    common complete corresponding current desired detailed different entire existing first following given good
    greater higher important include included includes including known larger largest last later listed longer lower
    made necessary needed needs new next overall particular possible preceding previous prior proper proposed provide
    provided provides providing recommended refer related relevant required requires respective resulting second see
    selected several shown shows significant similar smaller specific specified sufficient suitable third typical used
    uses using various""")
FUNCTION_WORDS = ARTICLES | MODALS | PREPOSITIONS | _GRAMMAR | _FILLERS

MONTHS = _words("""
    january february march april may june july august september october november december
    jan feb apr jun jul aug sep sept oct nov dec""")
# A manual's names for its own parts, and what is left of addresses and units. No term has one of them.
APPARATUS = MONTHS | _words("""
    al appendix chapter cm com continued edition eq example exhibit fig figure ft gov htm html http https km lb mi mm
    org page paragraph pdf pp rev subsection vol www""")
# They may start a term, as in "value engineering", but a phrase that ends with one is seldom more than its other words.
VAGUE_NOUNS = _words("""
    activity amount application approach argument aspect assumption background basis case change characteristic
    comparison compliance component concept concern conclusion condition consideration data definition description
    detail difference discussion document documentation effect element estimate fact factor feature form format
    general goal guidance guideline information introduction issue item kind limitation list location manual
    material matter need note objective option order overview part place portion problem procedure process product
    purpose question range reason remark requirement responsibility result revision scope set shape situation size
    solution step summary support table task template term thing type use user value variety way work""")
# A phrase that starts with one of these is mostly a description: "small watershed", "total volume".
VAGUE_MODIFIERS = _words("""
    adjacent average basic big downstream final general great individual initial large little main maximum minimum
    multiple original overall short simple small special steep straight total upstream whole""")
UNITS = _words("acre centimeter day degree foot gallon hour inch kilometer liter meter metre mile minute percent yard")
# The manual of a program is full of its screens, which are not its subject.
SCREEN_WORDS = _words("""
    browser button click clipboard computer dialog editor file folder id input keyboard menu message mouse output
    software spreadsheet tab toolbar window workspace""")
